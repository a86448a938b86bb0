# With -flto, CMake makes archives with gcc-ar and gcc-ranlib, which are among the links.
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(mill C)
add_library(wheel STATIC wheel.c)
add_executable(mill mill.c)
target_link_libraries(mill wheel)
END
echo 'int wheel(void) { return 7; }' >wheel.c
echo 'int wheel(void); int main(void) { return wheel(); }' >mill.c
$CC --install-links bin
ln -s "$(command -v cmake)" "$(command -v ninja)" bin
PATH=$PWD/bin cmake -G Ninja -B build -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF \
    -DCMAKE_C_COMPILER="$PWD/bin/cc"
has "COMPILER_AR:FILEPATH=$PWD/bin/gcc-ar" build/CMakeCache.txt
ninja -C build
exits 7 build/mill
bin/aarch64-linux-gnu-gcc-nm build/libwheel.a | has 'T wheel'
