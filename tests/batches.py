"""Judges many submissions with one command, since starting the judge costs more than running most of them."""

from support import SETTINGS

ONE_TEST = {"1": ("1 2\n", "3\n")}


def one_test(w, limits="", **more):
    return w.problem(ONE_TEST, SETTINGS + limits, **more)


def judge_all(w, sources, *args, problem=None):
    """The results by name. A source is a file's content, or a dict for a folder."""
    paths = [(w.tree if isinstance(source, dict) else w.write)(name, source) for name, source in sources.items()]
    return dict(zip(sources, w.json("run", problem or one_test(w), *paths, *args)["results"], strict=True))


def expect_all(w, cases, *args, problem=None):
    """Each case is (expected, source): a verdict, then perhaps a colon and a part of the message."""
    results = judge_all(w, {name: source for name, (_, source) in cases.items()}, *args, problem=problem)
    surprises = []
    for name, result in results.items():
        verdict, _, words = cases[name][0].partition(": ")
        if result["verdict"] != verdict or words not in result["message"]:
            surprises.append(f"{name}: wanted {cases[name][0]}, got {result['verdict']}: {result['message']}")
    assert not surprises, "\n".join(surprises)
    return results
