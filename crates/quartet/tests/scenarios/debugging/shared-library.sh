# gdb follows a call into a shared library and sees its variables.
printf 'static int calls = 40;\nint serve(int n) {\n    return calls += n;\n}\n' >serve.c
printf 'int serve(int);\nint main(void) {\n    return serve(2) - 42;\n}\n' >main.c
$CC -g -shared -fPIC serve.c -o libserve.so
$CC -g main.c ./libserve.so
debug a.out 'break main' run 'break serve.c:3' continue backtrace 'print calls'
has '^#0 +serve \(n=2\) at serve\.c:3$' gdb.out
has '^#1 .*main \(\) at main\.c:3$' gdb.out
has '^\$1 = 40$' gdb.out
