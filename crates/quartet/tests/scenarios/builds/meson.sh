# Meson detects the compiler and its linker, probes them, builds both kinds of library and tests.
cat >meson.build <<'EOF'
project('orchard', 'c', default_options: ['c_std=c11', 'warning_level=3', 'werror=true'])
cc = meson.get_compiler('c')
assert(cc.get_argument_syntax() == 'gcc')
assert(cc.sizeof('long') == 8)
assert(cc.has_header('unistd.h') and not cc.has_header('no/such.h'))
assert(cc.has_function('strdup') and not cc.has_function('no_such_function'))
assert(cc.has_argument('-Wshadow') and not cc.has_argument('-Wno-such-warning'))
assert(cc.has_link_argument('-Wl,-z,now') and not cc.has_link_argument('-Wl,--no-such-option'))
trees = both_libraries('trees', 'trees.c', version: '1.2.0', dependencies: cc.find_library('m'))
test('shared', executable('shared', 'pick.c', link_with: trees, dependencies: dependency('threads')))
test('static', executable('static', 'pick.c', link_with: trees.get_static_lib()))
test('ripe', executable('ripe', 'ripe.c', c_pch: 'pch/all.h'))
EOF
mkdir pch
echo '#include <stdlib.h>' >pch/all.h
echo 'int main(void) { return EXIT_SUCCESS; }' >ripe.c
printf '#include <math.h>\nint trees(double area) { return (int)sqrt(area); }\n' >trees.c
echo 'int trees(double); int main(void) { return trees(81) != 9; }' >pick.c
meson setup build
ninja -C build -j2
meson test -C build | has '^Ok: +3'
ninja -C build | has 'no work to do'
