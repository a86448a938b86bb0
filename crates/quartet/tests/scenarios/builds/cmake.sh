# CMake identifies the compiler, probes it, builds with Ninja, tracks headers and installs.
cat >CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.18)
project(harbour C ASM)
set(CMAKE_C_STANDARD 11)
include(CheckCCompilerFlag)
include(CheckSymbolExists)
check_c_compiler_flag(-Wshadow KNOWN_FLAG)
check_c_compiler_flag(-fno-such-flag UNKNOWN_FLAG)
check_symbol_exists(mmap sys/mman.h MMAP)
find_package(Threads REQUIRED)
find_library(MATHS m REQUIRED)
message(STATUS "probed [${KNOWN_FLAG}] [${UNKNOWN_FLAG}] [${MMAP}] ${CMAKE_SIZEOF_VOID_P} ${CMAKE_C_LIBRARY_ARCHITECTURE}")
add_library(dock SHARED dock.c)
set_target_properties(dock PROPERTIES SOVERSION 1)
add_library(crane STATIC crane.S)
add_executable(port port.c)
target_precompile_headers(port PRIVATE <stdio.h>)
target_link_libraries(port dock crane Threads::Threads)
set_target_properties(port PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS port dock)
EOF
echo '#define BERTHS 3' >dock.h
printf '#include "dock.h"\nint dock(void) { return BERTHS; }\n' >dock.c
printf '.data\n.globl crane\ncrane: .long 20\n.section .note.GNU-stack,"",@progbits\n' >crane.S
echo 'int dock(void); extern int crane; int main(void) { printf("%d\n", dock() + crane); }' >port.c
cmake -G Ninja -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_INSTALL_PREFIX="$PWD/root" \
    -DCMAKE_AR="$AR" -DCMAKE_RANLIB="$RANLIB" -DCMAKE_STRIP="$STRIP" >log
has 'The C compiler identification is [A-Z][A-Za-z]+ [0-9]' log
has 'Detecting C compiler ABI info - done' log
has 'probed \[1\] \[\] \[1\] 8 x86_64-linux-gnu' log
ninja -C build -j2
prints 23 build/port
ninja -C build | has 'no work to do'
echo '#define BERTHS 4' >dock.h
ninja -C build install/strip >log
lacks 'port\.c\.o' log
rm -r build
prints 24 root/bin/port
