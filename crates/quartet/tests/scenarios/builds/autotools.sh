# An autoconf, automake and libtool project configures truthfully, builds, tests and installs.
cat >configure.ac <<'EOF'
AC_INIT([tide], [1.0])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
AM_PROG_AR
LT_INIT
AC_CHECK_HEADERS([sys/mman.h no/such.h])
AC_CHECK_FUNCS([strdup no_such_function])
AC_CHECK_SIZEOF([long])
AC_SEARCH_LIBS([cos], [m])
AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
EOF
cat >Makefile.am <<'EOF'
lib_LTLIBRARIES = libtide.la
libtide_la_SOURCES = tide.c
libtide_la_LDFLAGS = -version-info 3:0:1 -export-symbols-regex '^tide'
bin_PROGRAMS = gauge
gauge_LDADD = libtide.la
TESTS = gauge
EOF
printf '#include <math.h>\nint inner = 4;\nint tide(double t) { return inner * cos(t); }\n' >tide.c
echo 'int tide(double); int main(void) { return tide(0) != 4; }' >gauge.c
autoreconf -i
./configure --prefix="$PWD/root" >log
has 'compiler supports GNU C\.\.\. yes|GNU C compiler\.\.\. yes' log
has 'dependency style .*gcc3' log
has 'whether to build shared libraries\.\.\. yes' log
for line in 'define HAVE_SYS_MMAN_H 1' 'undef HAVE_NO_SUCH_H' 'define HAVE_STRDUP 1' \
    'undef HAVE_NO_SUCH_FUNCTION' 'define SIZEOF_LONG 8'; do
    has "#$line" config.h
done
make check install-strip
root/bin/gauge
exists root/lib/libtide.a
readelf -d root/lib/libtide.so | has 'SONAME.*libtide\.so\.2'
nm -D root/lib/libtide.so | lacks inner
