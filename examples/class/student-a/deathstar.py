n = int(input())
answer = []
for _ in range(n):
    bits = 0
    for value in input().split():
        bits |= int(value)
    answer.append(bits)
print(*answer)
