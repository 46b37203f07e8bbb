// Called as `list N TOP any|sorted SEED`. Prints an input of N numbers, each from 0 to TOP.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

int main(int, char* argv[]) {
    int n = std::max(std::atoi(argv[1]), 2), top = std::atoi(argv[2]);
    // The engine gives the same numbers with every compiler, which the distributions of <random> do not.
    std::mt19937_64 rng(std::atoll(argv[4]));
    std::vector<int> values(n);
    for (int& value : values) value = rng() % (top + 1);
    if (!std::strcmp(argv[3], "sorted")) std::sort(values.begin(), values.end());

    int first = rng() % n, second = (first + 1 + rng() % (n - 1)) % n;
    std::printf("%d %d\n", n, values[first] + values[second]);
    for (int i = 0; i < n; i++) std::printf("%d%c", values[i], i + 1 < n ? ' ' : '\n');
}
