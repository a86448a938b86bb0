// options: -Wall -Wextra
struct pair { int first, second; };
int take(int), next(void);
void release(int *);

int never(int used, int extra, int excused __attribute__((unused))) { //! warning: unused parameter 'extra'
    int spare; //! warning: unused variable 'spare' [-Wunused-variable]
    int filled = next(); //! warning: unused variable 'filled'
    static int kept; //! warning: unused variable 'kept'
    volatile int port; //! warning: unused variable 'port'
    int voided, measured, cleaned __attribute__((cleanup(release))) = 0;
    (void)voided;
    return used + (int)sizeof measured;
}

int only_set(int changed, int *out) { //! warning: parameter 'changed' set but not used [-Wunused-but-set-parameter]
    int scalar; //! warning: variable 'scalar' set but not used [-Wunused-but-set-variable]
    struct pair pair; //! warning: variable 'pair' set but not used
    int row[4]; //! warning: variable 'row' set but not used
    static int count; //! warning: variable 'count' set but not used
    int chained, counted = 0, *pointer = out, tested;
    changed = 1, scalar = 2;
    pair.first = 3, row[next()] = 3, count = 4;
    *out = chained = 5;
    counted++;
    pointer[1] = 6;
    return (tested = next()) ? 1 : 0;
}

void labels(void) {
    goto used;
idle: //! warning: label 'idle' defined but not used [-Wunused-label]
excused: __attribute__((unused));
used:;
}
