"""The format in which values pass between a test and a submission."""

import json
import os
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.graders.hosts.python import plain
from judge.graders.hosts.python.codec import MAX_DEPTH, Codec, Malformed
from judge.graders.hosts.python.mirrors import Mirrors

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
KEYS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()
    | st.fractions() | st.decimals(allow_nan=False) | st.datetimes() | st.timedeltas(),
    lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=3),
    max_leaves=4,
)  # fmt: skip
VALUES = st.recursive(
    KEYS | st.sets(KEYS, max_size=3) | st.binary().map(bytearray),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3) | st.tuples(inner),
    max_leaves=8,
)
TAGS = ["known", "copy", "class", "object", "named", *(kind.__name__ for kind in plain.TYPES)]
TAGGED = st.recursive(
    st.none() | st.integers(-1, 4) | st.sampled_from([*TAGS, "builtins", "eval", "os", "system", "__eq__", ""]),
    lambda inner: st.builds(lambda tag, parts: [tag, *parts], st.sampled_from(TAGS), st.lists(inner, max_size=6)),
    max_leaves=12,
)


def codec(first_number):
    def ask(*args):
        raise ConnectionError

    plain_types = {(kind.__module__, kind.__name__): kind for kind in plain.TYPES}
    return Codec(first_number, Mirrors(ask, lambda use: False), lambda *path: plain_types.get(path), set())


def typed(value):
    if isinstance(value, dict):
        return dict, [(typed(key), typed(each)) for key, each in value.items()]
    return type(value), list(map(typed, value)) if isinstance(value, list | tuple) else value


@quick
@given(VALUES)
def test_a_value_arrives_equal_and_of_the_same_types(value):
    assert typed(codec(1).decode(codec(0).encode([value]))) == typed([value])


@quick
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 9), st.sampled_from(["number", "new", "alias", "pop"]))))
def test_shared_lists_stay_alike_whichever_side_changes_them(steps):
    def change(root, place, how):
        lists = [root, *(each for each in root if isinstance(each, list))]
        target = lists[place % len(lists)]
        if how == "pop":
            del target[:1]
        else:
            target.append({"number": place, "new": [], "alias": lists[-1]}[how])

    sides, roots, alone, turn = [codec(0), codec(1)], [[]], [], 1
    roots += sides[1].decode(sides[0].encode([roots[0]]))
    for side, place, how in [*steps, (0, 0, "number"), (1, 0, "number")]:
        if side != turn:
            sides[side].decode(sides[turn].encode([]))
        change(roots[side], place, how)
        change(alone, place, how)
        assert repr(roots[side]) == repr(alone)
        turn = side


@settings(quick, max_examples=400)
@given(
    st.binary() | st.builds(lambda *parts: json.dumps(parts).encode(), *[st.lists(TAGGED, max_size=3)] * 2, st.just([]))
)
def test_any_data_is_decoded_or_refused_and_imports_nothing(data):
    modules = set(sys.modules)
    try:
        decoded = codec(0).decode(data)
    except Malformed:
        decoded = []
    assert not any(each is eval or each is os for each in decoded) and set(sys.modules) == modules


@pytest.mark.parametrize(
    "body",
    [
        "[" * 100_000,
        '["tuple",' * (MAX_DEPTH + 1) + "1" + "]" * (MAX_DEPTH + 1),
        '["bytes",1000000000000]',
        '["copy",1,"list"],["copy",1,"list"]',
        '["object",1,["named","builtins","bytes",null],1000000000000]',
        "{}",
    ],
    ids=range(6),
)
def test_data_beyond_the_limits_is_refused(body):
    with pytest.raises(Malformed):
        codec(0).decode(f"[[{body}],[],[]]".encode())


def test_a_container_that_one_side_has_dropped_costs_nothing_more():
    tests, submission, kept = codec(0), codec(1), []
    for _ in range(200):
        kept += submission.decode(tests.encode([[[1], [2]]]))
        tests.decode(submission.encode([]))
    before = submission.steps
    submission.encode([])
    assert submission.steps - before < 10 and kept[0] == [[1], [2]]
