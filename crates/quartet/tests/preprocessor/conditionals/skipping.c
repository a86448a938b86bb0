#if 0
#unknown
don't /* an open quote hides this
"/*"
/*
#endif
*/
a \
#endif
// \
#endif
#if 1
#else
#endif
/* a comment may come first */ %: else
kept //= kept
#end\
if
