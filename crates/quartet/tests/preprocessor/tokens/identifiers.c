#define café 1
#define price$ 2
caf\u00e9 café price$ 0xe+café //= 1 1 2 0xe+café
