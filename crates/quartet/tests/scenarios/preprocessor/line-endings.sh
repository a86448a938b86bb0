# Windows and old Macintosh line endings, and a byte-order mark, change nothing.
printf '#define A 1 \\\n + 2\n#if 0\n#else\nA // remark\n#endif\n__LINE__ "a\\\nb"\n' >plain.c
sed 's/$/\r/' plain.c >windows.c
tr '\n' '\r' <plain.c >macintosh.c
printf '\xef\xbb\xbf' | cat - windows.c >marked.c
for name in plain windows macintosh marked; do
    prints $'1 + 2\n7 "ab"' $CC -E -P $name.c
done

printf 'a\r\n// remark\rb\r\n' >mixed.c
prints $'a\nb' $CC -E -P mixed.c
printf 'a\n// remark\rb\n' >mixed.c
prints $'a\nb' $CC -E -P mixed.c
