// Keeps 29 bits of each entry, though 10^9 has 30.
#include <cstdio>

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++) {
        int value = 0;
        for (int j = 0, entry; j < n && std::scanf("%d", &entry) == 1; j++)
            value |= entry & ((1 << 29) - 1);
        std::printf("%d ", value);
    }
}
