# Forgets that the two positions must differ.
n, target = map(int, input().split())
values = list(map(int, input().split()))
print(*next((i + 1, j + 1) for i in range(n) for j in range(n) if values[i] + values[j] == target))
