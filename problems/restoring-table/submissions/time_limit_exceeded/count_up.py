# Counts up from 0 to the first value that covers the row, which can take 10^9 steps.
n = int(input())
for _ in range(n):
    row = [int(entry) for entry in input().split() if entry != "-1"]
    value = 0
    while any(value & entry != entry for entry in row):
        value += 1
    print(value)
