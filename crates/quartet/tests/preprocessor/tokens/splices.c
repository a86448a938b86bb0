#def\
ine lo\
ng 12\
34
long <\
<\
= "a\
b" //= 1234 <<= "ab"
/\
* split *\
/ .\
.\
. //= ...
