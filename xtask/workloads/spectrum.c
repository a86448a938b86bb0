/* For KISS FFT: filters a signal through transforms whose lengths have each of the small prime factors. */
#include <kiss_fftr.h>

int main(void) {
    static const int lengths[] = { 1024, 1800, 4096, 1400 };
    static float signal[4096];
    static kiss_fft_cpx spectrum[2049];
    for (int kind = 0; kind < 4; kind++) {
        int length = lengths[kind];
        kiss_fftr_cfg forward = kiss_fftr_alloc(length, 0, 0, 0), back = kiss_fftr_alloc(length, 1, 0, 0);
        for (int round = 0; round < 3000; round++) {
            for (int i = 0; i < length; i++) signal[i] = signal[i] / (2 * length) + (i * round & 63);
            kiss_fftr(forward, signal, spectrum);
            for (int i = length / 4; i <= length / 2; i++) spectrum[i].r *= 0.5f, spectrum[i].i *= 0.5f;
            kiss_fftri(back, spectrum, signal);
        }
        printf("%.2g\n", signal[17]);
    }
}
