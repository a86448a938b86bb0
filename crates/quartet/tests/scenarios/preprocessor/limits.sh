# Input that would nest or grow without bound is refused, at its place.
python3 - <<'END'
def write(name, text):
    open(name + ".c", "w").write(text + "\n")
write("calls", "#define F(x) x\n" + "F(" * 20000 + ")" * 20000)
write("condition", "\n#if " + "(" * 50000 + "1" + ")" * 50000 + "\n#endif")
write("queries", "\n#if " + "__has_attribute(" * 50000 + "\n#endif")
write("doubling", "#define D(x) x x\n" + "D(" * 60 + "1" + ")" * 60)
write("quoting", "#define S(x) #x\n#define Q(x) S(x)\n" + "Q(" * 60 + "1" + ")" * 60)
END
for name in calls condition queries doubling quoting; do
    fails $CC -E $name.c -o out.i 2>err
    has "^$name\\.c:[23]:[0-9]+: fatal error: " err
    absent out.i
done
