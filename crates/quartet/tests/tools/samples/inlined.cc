// At -O2, code that keeps coming back to the same line from the headers that it inlines.
#include <string>
#include <vector>
int main(int count, char **words) { std::vector<std::string> all; for (int i = 0; i < count; i++) all.push_back(words[i]); return all.size(); }
