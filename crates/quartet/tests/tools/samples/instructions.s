# Instructions whose spelling has a rule of its own.
prefixes:
    .byte 0x66, 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0
    .byte 0x66, 0x66, 0x48, 0xe8, 0, 0, 0, 0
    .byte 0x40, 0x89, 0xc9
    xchg %ax, %ax
    notrack jmp *%rax
    bnd jmp prefixes
    rep movsq
    repz cmpsb
    lock incl %fs:-8(%rbx, %rcx, 4)
operands:
    movabs $0x1122334455667788, %rax
    imul $100000, %eax, %eax
    and $-16, %esp
    shr %eax
    in (%dx), %al
    lea table(%rip), %rsi
floats:
    fxch %st(1)
    fadd %st(0), %st
    fsubrp %st, %st(1)
    fstsw %ax
    cmpltsd %xmm1, %xmm0
    blendvps %xmm0, %xmm1, %xmm2
    vcmpneqpd {sae}, %zmm8, %zmm2, %k3
    vaddps (%rax){1to16}, %zmm1, %zmm2{%k1}{z}
    .zero 21
    ret
    .type table, @object
table:
    .ascii "data among the instructions"
