import pytest
from stack import Stack


@pytest.mark.parametrize("count", [1, 2, 100])
def test_last_out(count):
    stack = Stack()
    for item in range(count):
        stack.push(item)
    assert stack.pop() == count - 1


def test_underflow():
    with pytest.raises(IndexError):
        Stack().pop()
