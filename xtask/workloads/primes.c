/* For LibTomMath: modular powers, long products, and the decimal digits of one. */
#include <stdio.h>
#include <tommath.h>

int main(void) {
    static char digits[40000];
    mp_int modulus, power, exponent, product;
    mp_err failed = mp_init_multi(&modulus, &power, &exponent, &product, NULL);
    failed |= mp_2expt(&modulus, 2047) | mp_add_d(&modulus, 1919, &modulus) | mp_sub_d(&modulus, 2, &exponent);
    mp_set(&power, 3);
    mp_set(&product, 1);
    for (int round = 0; round < 60; round++) {
        failed |= mp_exptmod(&power, &exponent, &modulus, &power) | mp_add_d(&power, round, &power);
        failed |= mp_mul(&product, &power, &product) | mp_gcd(&power, &exponent, &exponent);
        failed |= mp_sub(&modulus, &exponent, &exponent);
    }
    failed |= mp_to_radix(&product, digits, sizeof digits, NULL, 10);
    printf("%.60s\n", digits);
    return failed;
}
