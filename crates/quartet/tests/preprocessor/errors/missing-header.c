#include "absent.h" //! fatal error: absent.h: No such file or directory
#error nothing more is said
