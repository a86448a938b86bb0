static const int in_header = 1;
