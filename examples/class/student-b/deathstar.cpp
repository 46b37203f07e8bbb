#include <cstdio>

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        int bits = 0;
        for (int j = 0; j < n; j++) {
            int value;
            scanf("%d", &value);
            bits |= value;
        }
        printf("%d%c", bits, i + 1 < n ? ' ' : '\n');
    }
}
