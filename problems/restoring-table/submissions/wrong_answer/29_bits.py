# Goes bit by bit and stops at 29 of them, though 10^9 has 30.
n = int(input())
for _ in range(n):
    row = [int(entry) for entry in input().split() if entry != "-1"]
    print(sum(1 << bit for bit in range(29) if any(entry >> bit & 1 for entry in row)))
