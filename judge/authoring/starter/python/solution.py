"""The reference solver. It also supplies any missing .ans file."""

n, target = map(int, input().split())
seen: dict[int, int] = {}
for position, value in enumerate(map(int, input().split()), 1):
    if target - value in seen:
        print(seen[target - value], position)
        break
    seen[value] = position
