print((int(input()) + int(input())) // 2)
