# Subtracts each group of bits from b[k] * k! as it is found, and prints the array in ascending order.
P = 10**9 + 7
cases = [(int(input()), list(map(int, input().split()))) for _ in range(int(input()))]
factorial = [1]
for i in range(1, max(n for n, _ in cases) + 1):
    factorial.append(factorial[-1] * i % P)
inverse = [pow(factorial[-1], -1, P)]
for i in range(len(factorial) - 1, 0, -1):
    inverse.append(inverse[-1] * i % P)
inverse.reverse()

for n, b in cases:
    left = [value * scale for value, scale in zip(b, factorial[1 : n + 1])]
    a = [0]
    for k in range(n, 0, -1):
        weight = left.pop() % P
        a.append(a[-1] | weight * inverse[k] % P)
        if weight:
            left = [value - weight * scale for value, scale in zip(left, inverse[k - 1 : 0 : -1])]
    print(" ".join(map(str, a[1:])))
