// options: -Wswitch-enum -Wswitch-default
enum side { LEFT, RIGHT };
void f(enum side side) {
    switch (side) { case LEFT: default: break; } //! warning: 'RIGHT' is not handled in the switch [-Wswitch-enum]
    switch (side) { case LEFT: case RIGHT: break; } //! warning: [-Wswitch-default]
}
