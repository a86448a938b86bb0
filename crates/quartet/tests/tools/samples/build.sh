#!/bin/sh
# Builds the files that the cases look at, in the current folder, from the sources in $1.
set -eu
cp "$1/kinds.c" "$1/classes.cc" "$1/inlined.cc" "$1/instructions.s" .
gcc -g -fcommon -fPIC -c kinds.c -o c.o
gcc -m32 -g -O2 -fPIC -c kinds.c -o c32.o
g++ -g -gz -c classes.cc -o a-long-name-for-cxx.o
cp a-long-name-for-cxx.o cxx.o
gcc -c instructions.s
gcc c.o -o pie
gcc -static c.o -o static
g++ cxx.o -o cxx
echo 'OLD { global: filled; }; NEW { global: visible; } OLD;' >versions.map
gcc -shared c.o -o libc.so -Wl,--version-script=versions.map,--hash-style=both,-z,pack-relative-relocs
ar rcs both.a c.o a-long-name-for-cxx.o
