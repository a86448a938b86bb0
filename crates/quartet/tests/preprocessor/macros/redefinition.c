#define SAME(a) (a /* spacing may vary */ + 1)
#define SAME( a )  (a   + 1)
#define SAME(b) (b + 1) //! warning: "SAME" redefined
#define TIGHT 1+2
#define TIGHT 1 + 2 //! warning: "TIGHT" redefined
TIGHT //= 1 + 2
