/* For LAME: encodes twenty seconds of tones and noise, and says roughly how large the result is. */
#include <lame.h>

int main(void) {
    enum { RATE = 44100 };
    static short left[RATE], right[RATE];
    static unsigned char encoded[2 * RATE];
    unsigned noise = 1, size = 0;
    lame_t encoder = lame_init();
    lame_set_quality(encoder, 2);
    lame_init_params(encoder);
    for (int second = 0; second < 20; second++) {
        for (int i = 0; i < RATE; i++) {
            noise = noise * 1664525 + 1013904223;
            left[i] = i * (200 + 37 * second) % 9000 - 4500 + (noise >> 22);
            right[i] = i * 331 % 7000 * (i % 9000) / 9000 + (noise >> 23);
        }
        size += lame_encode_buffer(encoder, left, right, RATE, encoded, sizeof encoded);
    }
    printf("%u KB\n", size / 10000 * 10);
}
