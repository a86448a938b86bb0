// options: -Wall -O2
int next(void);
void use(int);

int skipped(int n) {
    int level;
    if (n > 0) level = next();
    return level; //! warning: 'level' may be used uninitialized [-Wmaybe-uninitialized]
}

void no_default(int kind) {
    int level;
    switch (kind) {
    case 1: level = next(); break;
    case 2: level = next(); break;
    }
    use(level); //! warning: 'level' may be used uninitialized
}

int constant(int n) { int level; if (n) level = 1; return level; }
int related(int n) { int level; if (n) level = next(); if (n) return level; return 0; }
int both(int n) { int level; if (n) level = next(); if (!n) level = next(); return level; }
int leaves(int n) { int level; if (!n) return 0; if (n) level = next(); return level; }
int not_null(int *p) { int level; *p = 1; if (p) level = next(); return level; }
int always(unsigned n) { int level; if (n >= 0) level = next(); return level; }
int contradiction(int c) { int level; if (c && !c) return level; return 0; }
int nested_contradiction(int c) { int level; if (c) { if (!c) return level; } return 0; }
