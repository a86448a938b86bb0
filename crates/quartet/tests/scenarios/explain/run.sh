# `quartet run` builds and runs, leaves no file, and serves a #! line.
mkdir work
cd work
cat >echo.c <<'EOF2'
#include <math.h>
#include <stdio.h>
int main(int count, char **words) {
    for (int i = 0; i < count; i++) printf("[%s]", words[i]);
    printf("%d %c", __LINE__, getchar());
    return sqrt(count * count);
}
EOF2
exits 4 "$CC" run -O2 -MMD echo.c -lm -- -o @echo.c 'two words' <<<x >../out
prints '[echo.c][-o][@echo.c][two words]5 x' cat ../out
exits 2 "$CC" run --target=aarch64-linux-gnu echo.c -lm -- far <<<y >../out
prints '[echo.c][far]5 y' cat ../out
prints echo.c ls
prints '' ls "$TMPDIR"

{ echo "#!$CC run -O1 -lm" && cat echo.c; } >script
chmod +x script
exits 3 ./script -- -O2 <<<z >../out
prints '[./script][--][-O2]6 z' cat ../out
exits 2 "$CC" run script -lm -- only <<<z >../out
prints '[script][only]6 z' cat ../out

echo 'int main(void) { return missing; }' >bad.c
exits 1 "$CC" run bad.c 2>../err
has 'bad\.c:1:.*undeclared' ../err
fails "$CC" run echo.c -o echo 2>../err
absent echo
"$CC" run --help | has 'quartet run'

printf '#!/bin/sh\necho shell\n' >tool.sh
exits 1 "$CC" run echo.c tool.sh 2>../err
has "tool.sh is a script in another language.*after '--'" ../err
echo 'int seven(void) { return 7; }' >seven.c
printf '#!%s run seven.c\nint seven(void); int main(void) { return seven(); }\n' "$CC" >helped
chmod +x helped
exits 7 ./helped tool.sh
