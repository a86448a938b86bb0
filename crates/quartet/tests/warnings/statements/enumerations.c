// options: -Wall -Wextra
enum light { RED, AMBER, GREEN, GO = GREEN };
enum side { LEFT, RIGHT };
struct { enum light packed : 8; } bits;

int f(enum light light, enum side side, _Bool b) {
    switch (light) { case RED: case GREEN: break; } //! warning: enumeration value 'AMBER' is not handled
    switch (side) { case 5: default: break; } //! warning: case value 5 is not in the enumerated type 'enum side'
    switch (b) { case 0: case 1: default: break; } //! warning: [-Wswitch-bool]
    if (light == LEFT) return 1; //! warning: comparison between 'enum light' and 'enum side' [-Wenum-compare]
    light = side; //! warning: implicit conversion from 'enum side' to 'enum light' [-Wenum-conversion]
    switch (light) { case RED ... GREEN: break; }
    switch (light) { case RED: default: break; }
    switch ((int)light) { case 7: break; }
    light = (enum light)side, light = 1, light = RIGHT + 1, bits.packed = side;
    return light == GO;
}
