# Relocations and unwind tables that the comparisons with GNU as do not look at.
echo '.reloc ., R_ARM_CALL, f; .word 0' >call.s
$CC --target=arm-linux-gnueabihf -c call.s
readelf -r call.o | has R_ARM_CALL

echo '.cfi_startproc; nop; .cfi_endproc; .cfi_startproc; .cfi_b_key_frame; nop; .cfi_endproc' >key.s
$CC --target=aarch64-linux-gnu -c key.s
same "$(readelf -wf key.o | grep -o '"z.*"')" $'"zR"\n"zRB"'

echo '.weak spare; jmp spare + 1; spare: nop; ret' >weak.s
$CC --target=x86_64-linux-gnu -c weak.s
readelf -r weak.o | has 'spare - 3'
