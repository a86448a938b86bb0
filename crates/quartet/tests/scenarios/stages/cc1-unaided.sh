# cc1 given nothing but a file name finds the system's headers (Debian's needs -imultiarch).
hello
$CC1 hello.c
gcc hello.s
prints hello ./a.out
