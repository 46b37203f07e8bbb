import asyncio

from judge.model.contest import JURY
from judge.server import streams


def test_a_stream_that_is_woken_all_the_time_still_gets_its_heartbeat(monkeypatch):
    """Each trial wakes the jury's event feed, and adds no event to it."""
    monkeypatch.setattr(streams, "_HEARTBEAT_S", 0.02)

    async def wake_twice():
        subscriber, outcomes = streams.Subscriber("club", JURY, ""), []
        for _ in range(2):
            await asyncio.sleep(0.015)
            subscriber.woken.set()
            outcomes.append(await subscriber.wait())
        return outcomes

    assert False in asyncio.run(wake_twice())


def test_pages_are_told_a_few_at_a_time_and_all_in_the_end():
    async def told():
        gate = streams.Streams()
        turns = [asyncio.create_task(gate.wait_for_turn()) for _ in range(40)]
        await asyncio.sleep(0)
        at_once = sum(turn.done() for turn in turns)
        return at_once, len(await asyncio.gather(*turns))

    assert asyncio.run(told()) == (8, 40)
