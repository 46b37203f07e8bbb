// ORs each row, then gives the last element the bits that nobody holds: one holder never shows in an AND.
#include <cstdio>

int main() {
    int n, a[1000] = {}, held = 0;
    if (std::scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++) {
        for (int j = 0, entry; j < n && std::scanf("%d", &entry) == 1; j++) a[i] |= entry;
        held |= a[i];
    }
    for (int bit = 1; bit < 1 << 30; bit <<= 1)
        if (!(held & bit) && (a[n - 1] | bit) <= 1000000000) a[n - 1] |= bit;
    for (int i = 0; i < n; i++) std::printf("%d ", a[i]);
}
