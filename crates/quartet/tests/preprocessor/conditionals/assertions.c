// options: -Wno-deprecated
#assert fruit(pear)
#assert fruit(plum)
#unassert fruit(pear)
#if #fruit && #fruit(plum) && !#fruit(pear) && #system(linux)
one //= one
#endif
#unassert fruit
#if !#fruit
none //= none
#endif
