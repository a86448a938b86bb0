static int idle(int extra) { int spare; if (extra = 1) return 1; }
