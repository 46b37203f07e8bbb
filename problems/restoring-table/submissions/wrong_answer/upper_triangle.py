# Reads only above the diagonal, but forgets that an entry also belongs to its column.
n = int(input())
a = [0] * n
for i in range(n):
    for entry in input().split()[i + 1 :]:
        a[i] |= int(entry)
print(*a)
