"""a[i] needs every bit that appears in row i, and no other bit is ever needed."""

from functools import reduce
from operator import or_


def main() -> None:
    n = int(input())
    print(*[reduce(or_, map(int, input().split())) for _ in range(n)])


if __name__ == "__main__":
    main()
