# Walks Pascal's triangle down to row n and back, which takes n^2 steps.
P = 10**9 + 7
for _ in range(int(input())):
    n = int(input())
    b = [0, *map(int, input().split())]
    row = [1] + [0] * n
    for c in range(1, n + 1):
        for k in range(c, 0, -1):
            row[k] = (row[k] + row[k - 1]) % P
    a = [0]
    for c in range(n, 0, -1):
        bits = b[c]
        a.append(a[-1] | bits)
        for k in range(1, c + 1):
            b[k] = (b[k] - bits * row[k]) % P
            row[k] = (row[k] - row[k - 1]) % P
    print(*a[1:])
