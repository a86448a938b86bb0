# What is too large for a frame's offsets, or for the numbering of asm operands, is refused and not cut short.
rejects <<EOF
struct huge { char bytes[(1L << 32) + 8]; }; void take(struct huge); void give(struct huge *p) { take(*p); }
struct huge { char bytes[1L << 32]; }; long take(struct huge first, struct huge second) { return second.bytes[0]; }
void many(void) { asm("" :: $(printf '"i"(%d), ' {1..300}) "i"(0)); }
EOF
