# In assembly, # may start a comment or mark a constant, $ is no part of a name, and a quote may stand alone.
cat >code.S <<'END'
#define SIZE 8
#define load(r) mov r, #SIZE
# a comment about SIZE
movl $SIZE, %eax # don't
load(r0) __ASSEMBLER__
END
prints $'# a comment about 8\nmovl $8, %eax # don\'t\nmov r0, #8 1' $CC -E -P code.S

# A macro's argument is no universal character name.
printf '%s\n' '.byte \ucafe, \u0001' >argument.S
prints '.byte \ucafe, \u0001' $CC -E -P argument.S
