# Right if there are only two numbers.
print(1, 2)
