// options: -I.
// `linux` is a macro, but not in a header's name, whatever comes before it.
#if __has_include(\
  <linux/name.h>)
#include /* comment */ <linux/name.h> //= named
#include <linux/\
name.h> //= named
#endif
#if 0
#include <a/*b>
#endif
end //= end
