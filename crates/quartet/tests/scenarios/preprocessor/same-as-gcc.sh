# The predefined macros that gcc also has are the same, and so is what the C library's headers come to.
for options in '' -std=c89 '-O2 -fPIC' '-std=c11 -funsigned-char -fshort-wchar -fno-pie' '-msse4.2 -mbmi -pthread -fcf-protection'; do
    $CC $options -E -dM - </dev/null | grep -vE 'QUARTET|__VERSION__|EMBED|BITINT' | sort >ours
    gcc $options -E -dM - </dev/null | sort >theirs
    prints '' comm -23 ours theirs
done
printf '#include <%s.h>\n' stdio stdlib math pthread signal sys/socket wchar >all.c
echo 'isalpha(c) + isnan(x) + PTHREAD_MUTEX_INITIALIZER + WEXITSTATUS(s) + CMSG_SPACE(4)' >>all.c
options=(-E -P -w -D_GNU_SOURCE '-D__has_attribute(x)=1' '-D__has_builtin(x)=1' -isystem "$(gcc -print-file-name=include)")
same "$($CC "${options[@]}" all.c | tr -d ' \n')" "$(gcc "${options[@]}" all.c | tr -d ' \n')"
