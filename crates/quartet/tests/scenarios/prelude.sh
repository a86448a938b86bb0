# Read before every scenario. `set -e` ignores `! cmd` and the left side of `&&`: use these.
# Patterns are extended regular expressions, matched line by line.

unset BASH_ENV CFLAGS CPPFLAGS LDFLAGS MAKEFLAGS LD_LIBRARY_PATH SOURCE_DATE_EPOCH
shopt -s inherit_errexit lastpipe
set -o errtrace
exec {_log}>&2 # complaints reach the runner even when a scenario redirects stderr
BASH_XTRACEFD=$_log
trap '_stopped $?' ERR

# fail MESSAGE: end the scenario, naming the lines it had reached, innermost first.
fail() {
    local i places=()
    for ((i = 1; i < ${#BASH_SOURCE[@]}; i++)); do
        [[ ${BASH_SOURCE[i]} == "${BASH_SOURCE[0]}" ]] || places+=("${BASH_SOURCE[i]##*/}:${BASH_LINENO[i - 1]}")
    done
    echo "${places[*]}: ${*//$'\n'/\\n}" >&"$_log"
    exit 1
}
_stopped() { fail "status $1 from: $(sed -n "${BASH_LINENO[0]}s/^ *//p" "${BASH_SOURCE[1]}")"; }

# fails COMMAND...: it reports an error. A crash, a panic or a missing program does not count.
fails() {
    local status=0
    "$@" || status=$?
    ((status != 0)) || fail "should have failed: $*"
    ((status < 124 && status != 101)) || fail "crashed with status $status: $*"
}

# exits STATUS COMMAND...
exits() {
    local status=0
    "${@:2}" || status=$?
    ((status == $1)) || fail "status $status, not $1, from: ${*:2}"
}

# prints TEXT COMMAND...: it succeeds, and its stdout is TEXT (final newlines aside).
prints() {
    local got
    got=$("${@:2}") || fail "status $? from: ${*:2}"
    [[ $got == "$1" ]] || fail "printed '$got', not '$1': ${*:2}"
}

# silent COMMAND...: it succeeds and writes nothing to stdout or stderr.
silent() {
    local got
    got=$("$@" 2>&1) || fail "status $? from: $*: $got"
    [[ -z $got ]] || fail "should have been silent: $*: $got"
}

# same A B: two texts are equal, and not because both are empty.
same() {
    [[ -n $1 ]] || fail "nothing to compare"
    [[ $1 == "$2" ]] && return
    diff <(echo "$1") <(echo "$2") | sed -n 1,12p >&"$_log" || true
    fail "'${1:0:60}' differs from '${2:0:60}'"
}

# has PATTERN [FILE], lacks PATTERN [FILE]: look in FILE, or in stdin.
has() { _search 0 "no match for" "$@"; }
lacks() { _search 1 "unwanted match for" "$@"; }
_search() {
    local text status=0
    text=$(tr '\0' '\n' <"${4:-/dev/stdin}") || fail "cannot read ${4:-stdin}"
    grep -aE -- "$3" <<<"$text" >/dev/null || status=$?
    ((status == $1)) && return
    if ((status == 0)); then grep -aE -m5 -- "$3" <<<"$text"; else tail -n 20 <<<"$text"; fi >&"$_log"
    fail "$2 /$3/ in ${4:-the output}"
}

# exists FILE...: each is there and not empty. absent FILE...: none is there.
exists() { local f; for f; do [[ -s $f ]] || fail "missing or empty: $f"; done; }
absent() { local f; for f; do [[ ! -e $f ]] || fail "should not exist: $f"; done; }

# hello [FILE]: write a program that prints "hello" (to hello.c).
hello() {
    printf '#include <stdio.h>\nint main(void) { puts("hello"); return 0; }\n' >"${1:-hello.c}"
}

# squeeze: copy stdin with runs of blanks made one space, so that column widths do not matter.
squeeze() { sed -E 's/[[:blank:]]+/ /g; s/^ //; s/ $//; /^$/d'; }

# code FUNCTION FILE: GNU objdump's listing of a function: "ADDRESS: INSTRUCTION" and relocations.
code() {
    objdump -dr --no-show-raw-insn --disassemble="$1" "$2" | squeeze | grep -E '^[0-9a-f]+: '
}

# rejects [FLAGS]: each line of stdin is a program that must be refused with a located error.
rejects() {
    local program
    while read -r program; do
        echo "$program" >invalid.c
        (fails "$CC" "$@" -c invalid.c 2>invalid.err </dev/null) || fail "not cleanly refused: $program"
        grep -qE '^invalid\.c:[0-9]+:([0-9]+:)? error: ' invalid.err || fail "no error for: $program"
        absent invalid.o
    done
}

# debug PROGRAM COMMAND...: run gdb's commands in turn; the transcript goes to gdb.out.
debug() {
    printf '%s\n' 'set debuginfod enabled off' 'set width 0' "${@:2}" >gdb.in
    gdb -nx -batch -x gdb.in "$1" >gdb.out 2>&1 || fail "gdb: $(tail -n 3 gdb.out)"
}

# answers PROGRAM COMMAND...: after those, each line of stdin is a gdb command, " => " and all that it prints.
answers() {
    local line commands=() expected=()
    while read -r line; do commands+=("${line%% => *}") expected+=("${line#* => }"); done
    debug "$@" 'echo ANSWERS\n' "${commands[@]}"
    same "$(sed -E '0,/^ANSWERS$/d; s/^(\$[0-9]+|type) = //' gdb.out)" "$(printf '%s\n' "${expected[@]}")"
}
