// C23 6.7.13.6: what must come after [[fallthrough]].
// options: -std=c23 -pedantic
void statements(int n) {
    switch (n) {
    case 1:
        if (n) { [[fallthrough]]; } else if (n > 1) break; else { [[fallthrough]]; }
        { case 2: n++; }
        { [[fallthrough]]; } //! warning: not followed
        n++;
    case 3:
        while (n) { [[fallthrough]]; } //! warning: not directly followed
    case 4:
        switch (n) { default: [[fallthrough]]; } //! warning: not directly followed
    case 5:
        [[fallthrough]]; //! warning: not directly followed
    }
}
