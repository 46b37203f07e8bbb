# Tries every pair, and prints the later position first.
n, target = map(int, input().split())
values = list(map(int, input().split()))
print(*next((i + 1, j + 1) for i in reversed(range(n)) for j in range(i) if values[i] + values[j] == target))
