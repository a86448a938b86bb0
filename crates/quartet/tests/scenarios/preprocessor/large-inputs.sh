# Each of these would take minutes if its time grew with the square of its size.
python3 - <<'END'
def write(name, text):
    open(name + ".c", "w").write(text + "\n")
count = 40000
write("lines", "".join(f"#define a{n} a{n + 1} __LINE__\n" for n in range(count)) + "a0")
write("pragmas", "#define F(x) x\nF(\n" + "#pragma GCC diagnostic push\n#pragma x\n" * count + "end)")
write("answers", "".join(f"#assert a(b{n})\n" for n in range(3 * count)) + "#if #a(b7)\nend\n#endif")
END
timeout 20 $CC -E -P lines.c | has '^a40000( 40001)+$'
timeout 20 $CC -E -P pragmas.c | has '^end$'
timeout 20 $CC -E -P -w answers.c | has '^end$'
