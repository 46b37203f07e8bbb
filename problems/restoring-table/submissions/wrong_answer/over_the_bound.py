# Gives the first element every bit that nobody holds, which keeps the ANDs but can pass 10^9.
n = int(input())
a = [0] * n
unheld = (1 << 30) - 1
for i in range(n):
    for entry in input().split():
        a[i] |= max(int(entry), 0)
    unheld &= ~a[i]
a[0] |= unheld
print(*a)
