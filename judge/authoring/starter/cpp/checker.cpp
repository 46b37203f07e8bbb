// Called as `checker INPUT OUTPUT ANSWER`, like a testlib checker: exit 0 accepts, and exit 1 rejects.
// It accepts any right pair, so it never looks at the jury's.
#include <fstream>
#include <iostream>
#include <vector>

int reject(const char* reason) {
    std::cerr << reason << '\n';
    return 1;
}

int main(int, char* argv[]) {
    std::ifstream given(argv[1]), output(argv[2]);
    int n, target;
    given >> n >> target;
    std::vector<int> values(n);
    for (int& value : values) given >> value;

    int i, j;
    char extra;
    if (!(output >> i >> j) || output >> extra) return reject("expected two positions and nothing else");
    if (i < 1 || i > n || j < 1 || j > n) return reject("a position is not from 1 to n");
    if (i == j) return reject("a position is used twice");
    if (values[i - 1] + values[j - 1] != target) return reject("the two numbers do not add up to the target");
    return 0;
}
