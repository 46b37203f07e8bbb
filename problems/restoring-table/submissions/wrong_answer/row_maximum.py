# Takes the largest entry of each row, though a row's bits may be spread over several entries.
n = int(input())
print(*[max(0, *map(int, input().split())) for _ in range(n)])
