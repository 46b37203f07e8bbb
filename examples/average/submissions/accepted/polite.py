first = int(input("Mark 1: "))
second = int(input("Mark 2: "))
print(f"The average is {(first + second) / 2:.2f}.")
