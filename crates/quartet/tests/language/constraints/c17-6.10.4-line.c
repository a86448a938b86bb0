// The constraints of C17 6.10.4: line control.
// options: -std=c17 -pedantic

#line 0x10 //! error: '0x10' is not a line number
#line 10 L"wide" //! error: 'L"wide"' is not a valid file name
#line 10 name //! error: 'name' is not a valid file name
#line 0 //! warning: line number out of range
int declared;
