import re
import time
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checkers import Reader
from checkers.text import CHUNK_BYTES, MAX_DIGITS


class Fault(Exception):
    pass


def reader(data):
    return Reader(data, "output", Fault)


def message_of(read, *args):
    with pytest.raises(Fault) as caught:
        read(*args)
    return str(caught.value)


def test_reads_of_every_kind_mix():
    source = reader(" 3\r\n\tZoë -007 8 9\v-2.5e1 and  more \r\n\nlast".encode())
    assert (source.int(), source.token(), source.ints(3), source.float()) == (3, "Zoë", [-7, 8, 9], -25.0)
    assert [source.line(), source.line()] == [" and  more ", ""]
    assert not source.at_end()
    assert source.rest() == b"last"
    assert source.at_end()
    source.end()


@pytest.mark.parametrize("read", [Reader.int, Reader.token, lambda source: source.ints(1)])
def test_line_moves_on_from_a_line_that_tokens_used_up(read):
    source = reader(b"2 \r\n\nfirst one\n")
    read(source)
    assert [source.line(), source.line()] == ["", "first one"]
    assert message_of(source.line) == "output line 4: expected a line, got the end of the output"


def test_only_ascii_whitespace_separates():
    assert reader("a\u00a0b\x1cc\x85d e".encode()).token() == "a\u00a0b\x1cc\x85d"


@pytest.mark.parametrize("read", [Reader.token, Reader.line])
def test_invalid_utf8_is_a_failed_read(read):
    assert message_of(read, reader(b"\xff3")).endswith(r"expected UTF-8 text, got \xff3")


@pytest.mark.parametrize("token", ["+1", "1_0", "1.0", "1e3", "0x1", "٣", "-", "--1", "1-", "1\0", "\x1c1", ""])
def test_integers_are_ascii_digits(token):
    assert "line 1, token 1: expected an integer" in message_of(reader(token.encode()).int)
    assert "line 1, token 2: expected an integer" in message_of(reader(b"1 " + token.encode()).ints, 2)


@pytest.mark.parametrize("token", ["1", "-0", "1.", ".5", "-1.5E+3", "1e-400"])
def test_floats(token):
    assert reader(token.encode()).float() == float(token)


@pytest.mark.parametrize("token", ["nan", "inf", "-Infinity", "1e999", "1_0", "0x1p3", ".", "1e", "1,5", "٣", ""])
def test_floats_are_finite_decimals(token):
    assert "expected a number" in message_of(reader(token.encode()).float)


@pytest.mark.parametrize("read", [Reader.int, Reader.float, lambda source, *bounds: source.ints(1, *bounds)])
def test_bounds_are_inclusive(read):
    read(reader(b"5"), 5, 5)
    assert message_of(read, reader(b"5"), 6).endswith("of at least 6, got 5")
    assert message_of(read, reader(b"5"), None, 4).endswith("of at most 4, got 5")
    assert message_of(read, reader(b"5"), 0, 0).endswith("from 0 to 0, got 5")


def test_messages_give_the_position():
    assert message_of(reader(b"1\n\n2 3 x").ints, 9) == "output line 3, token 3: expected an integer, got x"
    assert message_of(reader(b"1 2\n").ints, 3).startswith("output line 1, token 3: expected an integer, got the end")
    assert message_of(reader(b"\n x").end) == "output line 2, token 1: expected the end of the output, got x"


def test_messages_are_short_and_printable():
    message = message_of(reader(b"\x1b[2J" + b"x" * 10**6).int)
    assert len(message) < 120
    assert message.isprintable()


def test_big_integers_are_read():
    assert reader(b"-1" + b"0" * 50_000 + b"7").int() == -(10**50_001) - 7
    assert reader(b"1 " + b"9" * 5000 + b" 2").ints(3) == [1, 10**5000 - 1, 2]
    assert "bit number" in message_of(reader(b"-1").int, 0, 10**5000)


def test_a_flood_of_digits_fails_quickly():
    started = time.process_time()
    assert f"at most {MAX_DIGITS} digits" in message_of(reader(b"9" * 10**6).int)
    message_of(reader(b"9" * 10**6).ints, 2, 0, 9)
    message_of(reader(b"9" * 10**6 + b"x").float)
    assert time.process_time() - started < 1


@pytest.mark.parametrize("padding", range(8))
def test_tokens_survive_chunk_boundaries(padding):
    values = list(range(100_000, 100_000 + CHUNK_BYTES))
    source = reader(b" " * (CHUNK_BYTES + padding) + " ".join(map(str, values)).encode())
    assert [*source.ints(len(values) - 1), source.int()] == values


def test_memory_stays_near_the_size_of_the_data():
    data = b"10 " * 100_000
    tracemalloc.start()
    try:
        source = reader(data)
        for _ in range(100):
            source.ints(1000)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < len(data)


PIECES = [b" ", b" ", b"\n", b"\r\n", b" " * 50, b"0", b"7", b"12", b"9" * 30, b"-", b"+", b"_"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map(b"".join), st.integers(0, 4), st.sampled_from([None, 12]))
def test_ints_is_int_repeated(data, count, high):
    def result_of(read):
        source = reader(data)
        try:
            return read(source), source.rest()
        except Fault as fault:
            return str(fault)

    in_bulk = result_of(lambda source: source.ints(count, None, high))
    assert in_bulk == result_of(lambda source: [source.int(None, high) for _ in range(count)])


def test_rows():
    source = reader(b"0 -10 100\n\n5\n")
    assert [source.row(3), source.row(0), source.row(1, 5, 5)] == [[0, -10, 100], [], [5]]
    source.end()


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\n",
        b"1 2",
        b"1 2\r\n",
        b" 1 2\n",
        b"1 2 \n",
        b"1  2\n",
        b"1\t2\n",
        b"1\n2\n",
        b"1 2 3\n",
        b"\n1 2\n",
        b"01 2\n",
        b"1 00\n",
        b"-0 2\n",
        b"-01 2\n",
        b"+1 2\n",
        b"1 -\n",
        b"1 10\n",
        b"1 -10\n",
        b"1 \n2\n",
    ],
)
def test_rows_are_strict(data):
    assert re.match("output line 1[:,]", message_of(reader(data).row, 2, -9, 9))


@pytest.mark.parametrize("tail", [b"\n", b" "])
def test_end_is_strict_only_after_a_row(tail):
    loose, strict = reader(b"1\n" + tail), reader(b"1\n" + tail)
    loose.int()
    loose.end()
    strict.row(1)
    assert message_of(strict.end) == "output line 2: expected the end of the output, got blank space"
