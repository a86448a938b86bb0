# Two paths lead to one `#pragma once` header if the text and the time are the same.
for name in a b; do printf '#pragma once\n%s\n' $name >$name.h; done
cp -p a.h same.h
cp a.h older.h
touch -d 2001-01-01 older.h
printf '#include "%s.h"\n' a b same older a b >main.c
prints $'a\nb\na' $CC -E -P main.c
