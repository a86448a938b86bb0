// options: -Wmissing-braces -Wmissing-field-initializers
struct point { int x, y; };
struct line { struct point from, to; };

struct line zero = {0};
struct line named = {.to.x = 1};
struct line inside = {.to = {1}};
struct line flat = {1, 2, 3, 4}; //! warning: missing braces
struct point partial = {1}; //! warning: missing initializer for member 'y'
