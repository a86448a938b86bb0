struct box { char text[4]; };
int *scalar(int n) { return &n; } //! warning: function returns the address of the local variable 'n'
char *array(void) { char text[4] = ""; return text + 1; } //! warning: [-Wreturn-local-addr]
void *member(struct box box) { return (void *)&box.text[1]; } //! warning: 'box'

int *lasting(void) { static int n; return &n; }
char *pointed(struct box *box) { return box->text; }
char *parameter(char text[4]) { return &text[1]; }
