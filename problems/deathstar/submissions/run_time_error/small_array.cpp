// Has room for 100 elements, not 1000.
#include <array>
#include <cstdio>

int main() {
    int n;
    std::array<int, 100> a{};
    if (std::scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        for (int j = 0, entry; j < n && std::scanf("%d", &entry) == 1; j++) a.at(j) |= entry;
    for (int i = 0; i < n; i++) std::printf("%d ", a.at(i));
}
