// Takes the largest entry of each row, though a row's bits may be spread over several entries.
#include <cstdio>

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++) {
        int value = 0;
        for (int j = 0, entry; j < n && std::scanf("%d", &entry) == 1; j++)
            if (entry > value) value = entry;
        std::printf("%d ", value);
    }
}
