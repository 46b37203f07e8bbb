// Stops one column early, and so loses the bits that an element shares only with the last.
#include <cstdio>

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++) {
        int value = 0;
        for (int j = 0, entry; j < n && std::scanf("%d", &entry) == 1; j++)
            if (j < n - 1) value |= entry;
        std::printf("%d ", value);
    }
}
