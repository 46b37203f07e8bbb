# Reduces each row without a starting value, which fails on the empty row of n = 1.
from functools import reduce
from operator import or_

n = int(input())
for _ in range(n):
    print(reduce(or_, [int(entry) for entry in input().split() if entry != "-1"]))
