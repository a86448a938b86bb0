// options: -Wsequence-point
struct stack { int top; };
int take(int, int);

void unordered(int *v, int i, struct stack *s) {
    v[i] = i++; //! warning: operation on 'i' may be undefined [-Wsequence-point]
    i = i++; //! warning: operation on 'i'
    *v = ++i + i; //! warning: operation on 'i'
    take(i++, i++); //! warning: operation on 'i'
    *v++ = *v; //! warning: operation on 'v'
    s->top = s->top--; //! warning: operation on 'top'
}

void ordered(int *v, int i, int j) {
    v[i++] = j++;
    i = i + 1;
    i = take(i++, j);
    j = i++ && i++;
    j = i++ ? i++ : i--;
    i = (i++, i);
    i = j = i + 1;
    take(sizeof i, i++);
}
