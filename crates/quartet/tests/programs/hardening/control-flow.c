// flags: -fcf-protection
// targets: x86_64 i686
// -O0 has: endbr64
// -O0 has: notrack
// -O2 has: endbr64
// -O2 has: .note.gnu.property
#include "check.h"

int main(int count, char **words) {
    switch (count) {
    case 1: return 0;
    case 2: return puts(words[1]);
    case 3: return rand();
    case 4: return getchar();
    case 5: abort();
    }
    return 1;
}
