// A label whose address is taken may lie in an operand that is folded away.
// needs: quartet
int main(int count, char **words) {
    void *lost = &&gone, *kept = &&here;
    1 ? 1 : ({ gone: 1; });
    goto *(count ? kept : lost);
here:
    return 0;
}
