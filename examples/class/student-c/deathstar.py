# Partly right: the largest value in a row need not hold all of the row's bits.
n = int(input())
print(*[max(map(int, input().split())) for _ in range(n)])
