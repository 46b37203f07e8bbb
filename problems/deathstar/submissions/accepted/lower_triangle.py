# Parses only below the diagonal, and gives each entry to both its row and its column.
from functools import reduce
from operator import or_

a: list[int] = []
for i in range(int(input())):
    row = list(map(int, input().split(None, i)[:i]))
    a = [*map(or_, a, row), reduce(or_, row, 0)]
print(*a)
