# Right if the list is sorted, or has only two numbers.
n, target = map(int, input().split())
values = list(map(int, input().split()))
low, high = 0, n - 1
while low < high and values[low] + values[high] != target:
    if values[low] + values[high] < target:
        low += 1
    else:
        high -= 1
print(low + 1, high + 1)
