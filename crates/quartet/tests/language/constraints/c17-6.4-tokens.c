// The constraints of C17 6.4: lexical elements.
// options: -std=c17 -pedantic

int stray = 1 @; //! error: stray '@' in program
int \u00e9t\u00e9;
int b\u0041; //! error: universal character \u0041 is not valid in an identifier
int \u0301c; //! error: universal character \u0301 is not valid at the start of an identifier
int d\u2000; //! error: universal character \u2000 is not valid in an identifier
const char *basic = "\u0041"; //! error: \u0041 is not a valid universal character
const char *surrogate = "\ud800"; //! error: \ud800 is not a valid universal character
const char *beyond = "\U00110000"; //! error: \U00110000 is not a valid universal character
const char *allowed = "\u0024\u0040\u0060\u00a0";
unsigned long long widest = 18446744073709551615u;
unsigned long long wider = 18446744073709551616u; //! warning: integer constant is too large for its type
unsigned long long no_type = 9223372036854775808; //! warning: integer constant is so large that it is unsigned
double huge = 1e999; //! warning: floating constant exceeds the range of 'double'
double tiny = 1e-999; //! warning: floating constant is truncated to zero
double no_exponent = 0x1.8; //! error: invalid floating constant '0x1.8'
double suffixed = 1.0d; //! warning: ISO C forbids this suffix on a floating constant
double quad = 1.0q; //! warning: ISO C forbids this suffix on a floating constant
double exact = 0x1.8p0;
int octal = 08; //! error: invalid digit "8" in integer constant
int binary = 0b1; //! warning: ISO C before C23 does not support binary constants
int octal_escape = '\400'; //! warning: octal escape sequence out of range
int hexadecimal_escape = '\x100'; //! warning: hex escape sequence out of range
int short_escape = u'\x10000'; //! warning: hex escape sequence out of range
int in_range = '\377' + '\xff' + u'\xffff' + U'\xffffffff' / 4;
int unknown_escape = '\q'; //! warning: unknown escape sequence '\q'
int empty = ''; //! error: empty character constant
const void *mixed = u8"a" L"b"; //! error: string literals with different prefixes cannot be joined
const void *joined = "a" L"b";
double numbered = 1.0f32; //! warning: '_FloatN'
