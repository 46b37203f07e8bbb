from gcd import gcd

print(gcd(*map(int, input().split())))
