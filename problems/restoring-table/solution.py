"""a[i] needs every bit that appears in row i, and no other bit is ever needed."""


def main() -> None:
    n = int(input())
    a = [0] * n
    for i in range(n):
        for j, entry in enumerate(map(int, input().split())):
            if i != j:
                a[i] |= entry
    print(*a)


if __name__ == "__main__":
    main()
