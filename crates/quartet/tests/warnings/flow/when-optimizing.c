// options: -Wall -O2
struct message { int head[2]; int tail[1]; };
int table[4], grid[2][3];

int outside(struct message *m) {
    table[-1] = 0; //! warning: array subscript -1 is outside the bounds of 'int[4]' [-Warray-bounds]
    grid[1][3] = 0; //! warning: array subscript 3
    m->head[2] = 0; //! warning: array subscript 2
    return table[4]; //! warning: array subscript 4
}

int *inside(struct message *m) {
    if (sizeof table > 16) table[4] = 0;
    m->tail[5] = table[3];
    return &table[4];
}

int total(const int *row, int n) {
    int sum;
    for (int i = 0; i < n; i++)
        sum += row[i]; //! warning: 'sum' may be used uninitialized
    return sum;
}
