#include <stdio.h>

#define PERCENT(part) ((part) * 100)
#define BEST 10

double mean(const int *values, int count);

int scores[] = {7, 9, 4, 8, 10};

/* Shows how the mean moves as each
   score comes in. */
int main(void)
{
    for (int n = 1; n <= 5; n++) {
        double m = mean(scores, n) / BEST;
        if (m > 0.7)
            printf("%.0f%%\n", PERCENT(m));
        else
            puts("could do better");
    }
    return 0;
}
