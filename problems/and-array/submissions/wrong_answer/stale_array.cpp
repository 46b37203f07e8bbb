// Does not clear the array between cases.
#include <cstdio>

const long long P = 1000000007;
long long inverse[100001], b[100001];
int a[100001];

int main() {
    inverse[1] = 1;
    for (int i = 2; i <= 100000; i++) inverse[i] = (P - P / i) * inverse[P % i] % P;
    int cases, n;
    if (std::scanf("%d", &cases) != 1) return 1;
    while (cases-- && std::scanf("%d", &n) == 1) {
        for (int k = 1; k <= n; k++)
            if (std::scanf("%lld", &b[k]) != 1) return 1;
        for (int c = n; c >= 1; c--) {
            if (!b[c]) continue;
            long long term = b[c];
            for (int k = 1; k < c; k++) {
                term = term * (c - k + 1) % P * inverse[k] % P;
                b[k] = (b[k] - term + P) % P;
            }
            for (int i = 0; i < c; i++) a[i] |= b[c];
        }
        for (int i = 0; i < n; i++) std::printf("%d%c", a[i], i + 1 < n ? ' ' : '\n');
    }
}
