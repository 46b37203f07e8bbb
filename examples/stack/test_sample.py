from stack import Stack


def test_a_new_stack_is_empty():
    assert len(Stack()) == 0
