# The table is symmetric, so ORing each column gives the smallest answer.
n = int(input())
a = [0] * n
for _ in range(n):
    a = [value | max(int(entry), 0) for value, entry in zip(a, input().split())]
print(*a, sep="\n")
