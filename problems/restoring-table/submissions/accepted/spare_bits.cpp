// ORs each row, then gives the first element the bits that nobody holds: one holder never shows in an AND.
#include <cstdio>

int main() {
    int n, a[100] = {}, held = 0;
    if (std::scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++) {
        for (int j = 0, entry; j < n && std::scanf("%d", &entry) == 1; j++)
            if (i != j) a[i] |= entry;
        held |= a[i];
    }
    for (int bit = 1 << 29; bit; bit >>= 1)
        if (!(held & bit) && (a[0] | bit) <= 1000000000) a[0] |= bit;
    for (int i = 0; i < n; i++) std::printf("%d ", a[i]);
}
