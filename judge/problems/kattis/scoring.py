"""From the tree of tests to groups: by the flags of the legacy grader, or by the maximum scores of 2025-09."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, TypeVar

from msgspec.structs import replace

from judge.errors import suggestion
from judge.model.scoring import Case, Group, Rule, combined
from judge.problems.foreign.defaults import POINTS
from judge.problems.kattis.data import Node
from judge.problems.kattis.settings import Settings, words

T = TypeVar("T")

_RULES: dict[str, Rule] = {"sum": "sum", "avg": "avg", "min": "min", "max": "max"}
_VERDICTS: dict[str, Literal["first", "worst", "accepted"]] = {
    "worst_error": "worst",
    "no_errors": "worst",
    "first_error": "first",
    "always_accept": "accepted",
}
_FLAGS = (*_RULES, *_VERDICTS, "ignore_sample", "accept_if_any_accepted")


def uses_grader(settings: Settings, root: Node) -> bool:
    """Packages that name a later version may still be scored in the legacy way."""
    configs = [node.own for node in root.nodes()]
    has_legacy_keys = any(each.grader_flags or each.range or each.accept_score is not None for each in configs)
    return settings.legacy or (has_legacy_keys and all(each.max_score is None for each in configs))


def read_scoring(settings: Settings, root: Node, validator_scores: bool, by_domjudge: bool) -> Group:
    if not settings.scored:
        return Group(rule="all", members=(_Grader(settings, False, False).group(root),), points=POINTS)
    if uses_grader(settings, root):
        return _Grader(settings, validator_scores, by_domjudge).group(root)
    return _Aggregator().root(root)


class _Grader:
    def __init__(self, settings: Settings, validator_scores: bool, by_domjudge: bool) -> None:
        self._settings = settings
        self._validator_scores = validator_scores
        self._pays_once = by_domjudge and not validator_scores

    def group(self, node: Node) -> Group:
        flags, scored = words(node.config.grader_flags or ""), self._settings.scored
        for flag in sorted(set(flags).difference(_FLAGS)):
            self._settings.notes.append(f"passed over the unknown grader flag '{flag}'")
        points = _finite(node, "accept_score", node.config.accept_score, 1) * scored
        consolation = _finite(node, "reject_score", node.config.reject_score, 0) * scored
        members = [
            self.group(each)
            if isinstance(each, Node)
            else Case(each, points, consolation, partial_passes=True, unbounded=scored)
            for each in node.members
        ]
        stops = node.config.on_reject != "continue"
        if "ignore_sample" in flags and not node.name and len(members) == 2:
            sample, secret = members
            assert isinstance(sample, Group)
            assert isinstance(secret, Group)
            # With `break`, a failed sample is the last result, and so the one that is used.
            needed = ("sample",) if stops else ()
            if scored or not stops:
                members = [replace(sample, counts=False), replace(secret, requires=needed)]
        rule = _last(flags, _RULES, "sum")
        best = self._best(node, rule, members)
        if self._pays_once and all(isinstance(each, Case) for each in members):
            rule, best = "all", points if node.config.accept_score is not None else Fraction()
        return Group(
            rule=rule,
            members=tuple(members),
            points=_combined(rule, _counted(members)) if best is None else best,
            name=node.name * scored,
            stops=stops,
            verdict=_last(flags, _VERDICTS, "worst"),
            any_passes="accept_if_any_accepted" in flags,
            unbounded=best is None,
        )

    def _best(self, node: Node, rule: Rule, members: Sequence[Case | Group]) -> Fraction | None:
        """A range is inherited and may be loose, so it only caps what the members can earn."""
        counted = _counted(members)
        open_ended = any(each.unbounded if isinstance(each, Group) else self._validator_scores for each in counted)
        caps = [] if open_ended else [_combined(rule, counted)]
        if node.config.range is not None and self._settings.scored:
            ends = words(node.config.range)
            if len(ends) != 2:
                node.files["range"].fail(("range",), "range: expected two numbers, as in 0 100")
            if ends[1].lower().lstrip("+.") not in ("inf", "infinity"):
                caps.append(_finite(node, "range", ends[1], 0))
        return min(caps, default=None)


class _Aggregator:
    def __init__(self) -> None:
        self._earlier: list[str] = []
        self._required: set[str] = set()

    def root(self, root: Node) -> Group:
        parts = [each for each in root.members if isinstance(each, Node)]
        self._required = {name for node in root.nodes() for name in _requirements(node)}
        groups = [self._samples(each) if each.name == "sample" else self._group(each, POINTS) for each in parts]
        last = replace(groups[-1], counts=True)
        return Group(rule="sum", members=(*groups[:-1], last), points=last.points, unbounded=last.unbounded)

    def _samples(self, node: Node) -> Group:
        self._earlier.append(node.name)
        tests = [each for inner in node.nodes() for each in inner.members if isinstance(each, int)]
        cases = tuple(Case(test, Fraction(), partial_passes=True) for test in sorted(tests))
        return Group(rule="all", members=cases, points=Fraction(), name=node.name, counts=False)

    def _group(self, node: Node, share: Fraction | None) -> Group:
        """`share` is its maximum if it states none. None is unbounded."""
        best = _maximum(node, share)
        default = "sum" if node.name == "secret" or best is None else "pass-fail"
        rule = _RULES.get(node.own.score_aggregation or node.own.scoring.aggregation or default, "all")
        requires = self._resolved(node)
        parts = _parts(node)
        each = _share_of(best, parts) if rule == "sum" else best
        members = [
            self._group(part, each)
            if isinstance(part, Node)
            else Case(part, (each or Fraction()) * (rule != "all"), partial_passes=True, unbounded=each is None)
            for part in parts
        ]
        unbounded = rule != "all" and any(member.unbounded for member in members)
        self._earlier.append(node.name)
        needed = not self._required.isdisjoint((node.name, node.name.removeprefix("secret/")))
        return Group(
            rule=rule,
            members=tuple(members),
            points=(best or Fraction()) if rule == "all" else _combined(rule, members),
            name=node.name,
            requires=requires,
            any_passes=rule == "sum" and not unbounded and not needed,
            unbounded=unbounded,
        )

    def _resolved(self, node: Node) -> tuple[str, ...]:
        found = []
        for name in _requirements(node):
            known = [each for each in (name, f"secret/{name}") if each in self._earlier]
            if not known and name != "sample":
                key = "require_pass" if node.own.require_pass else "scoring"
                node.files[key].fail((key,), f"'{name}' is not an earlier group; {suggestion(name, self._earlier)}")
            found += known[:1]
        return tuple(found)


def _requirements(node: Node) -> tuple[str, ...]:
    return words(node.own.require_pass or node.own.scoring.require_pass or "")


def _parts(node: Node) -> list[Node | int]:
    """A folder without settings is no group, and only holds tests."""
    return [
        part
        for member in node.members
        for part in (_parts(member) if isinstance(member, Node) and not member.configured else [member])
    ]


def _maximum(node: Node, default: Fraction | None) -> Fraction | None:
    stated = (("max_score", node.own.max_score), ("scoring", node.own.scoring.max_score))
    for key, written in (*stated, ("scoring", node.own.scoring.score)):
        if written is not None:
            return None if written == "unbounded" else _finite(node, key, written, 0)
    return default


def _share_of(best: Fraction | None, parts: Sequence[Node | int]) -> Fraction | None:
    """Those that state no maximum divide what the others leave."""
    stated = [each for part in parts if isinstance(part, Node) and (each := _maximum(part, None)) is not None]
    return None if best is None else max(best - sum(stated), Fraction()) / max(len(parts) - len(stated), 1)


def _counted(members: Sequence[Case | Group]) -> list[Case | Group]:
    return [each for each in members if isinstance(each, Case) or each.counts]


def _combined(rule: Rule, members: Sequence[Case | Group]) -> Fraction:
    return combined(rule, [each.points for each in members])


def _last(flags: Sequence[str], meanings: dict[str, T], default: T) -> T:
    return next((meanings[flag] for flag in reversed(flags) if flag in meanings), default)


def _finite(node: Node, key: str, written: str | float | None, default: int) -> Fraction:
    try:
        number = float(default if written is None else written)
    except (ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        node.files[key].fail((key,), f"{key}: expected a number, not {str(written)[:40]!r}")
    return Fraction(str(number))
