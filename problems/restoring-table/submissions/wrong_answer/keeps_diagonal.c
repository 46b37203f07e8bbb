// ORs the -1 on the diagonal in with the rest of the row.
#include <stdio.h>

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++) {
        int value = 0;
        for (int j = 0, entry; j < n && scanf("%d", &entry) == 1; j++) value |= entry;
        printf("%d ", value);
    }
}
