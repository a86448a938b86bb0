// options: -Wconversion -Wdouble-promotion -Wfloat-equal
void lossy(int i, unsigned u, long long wide, char c, float f, double d) {
    i = wide; //! warning: to 'int' may change the value [-Wconversion]
    c += i; //! warning: to 'char' may change the value
    f = i; //! warning: to 'float' may change the value
    i = u; //! warning: from 'unsigned int' to 'int' may change the sign [-Wsign-conversion]
    u = -1; //! warning: may change the sign
    i = d; //! warning: [-Wfloat-conversion]
    f = 0.1; //! warning: [-Wfloat-conversion]
    d = f * d; //! warning: [-Wdouble-promotion]
    i = d == 1; //! warning: [-Wfloat-equal]
}

void exact(int i, unsigned u, long long wide, unsigned char c, float f, double d, int *p) {
    wide = u, d = i, f = 0.5, f = c, u = 1, i = (int)wide;
    c = i & 0xff, c = c + 1, c++, c = i > 0, u = c;
    i = p[u], p += u, d = f;
}
