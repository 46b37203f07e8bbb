"""Builds the scoring from the test folders: by the legacy grader's flags, or by the `max_score` keys of 2025-09."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, TypeVar

from msgspec.structs import replace

from judge.errors import suggestion
from judge.formats.foreign import POINTS
from judge.formats.kattis.data import Node
from judge.formats.kattis.settings import Settings, words
from judge.model.scoring import Case, CheckerScore, Group, Rule, combined

T = TypeVar("T")
_VerdictRule = Literal["first", "worst", "accepted"]

_RULES: dict[str, Rule] = {"sum": "sum", "avg": "avg", "min": "min", "max": "max"}
_VERDICTS: dict[str, _VerdictRule] = {
    "worst_error": "worst",
    "no_errors": "worst",
    "first_error": "first",
    "always_accept": "accepted",
}
_FLAGS = (*_RULES, *_VERDICTS, "ignore_sample", "accept_if_any_accepted")


def _uses_legacy_scoring(settings: Settings, root: Node) -> bool:
    """True for a legacy package, and for a later one that has legacy scoring keys and no `max_score`."""
    configs = [node.own_config for node in root.nodes()]
    has_legacy_keys = any(each.grader_flags or each.range or each.accept_score is not None for each in configs)
    has_legacy_keys = has_legacy_keys or any(each.grading == "custom" for each in configs)
    return settings.legacy or (has_legacy_keys and all(each.max_score is None for each in configs))


def read_scoring(settings: Settings, root: Node, validator_scores: bool, by_domjudge: bool) -> Group:
    if not settings.scored:
        return Group(rule="all", members=(_LegacyScoring(settings, False).group(root),), points=POINTS)
    if not _uses_legacy_scoring(settings, root):
        return _MaxScoreScoring(settings).root(root)
    has_grader = any(node.config.grading == "custom" for node in root.nodes())  # DOMjudge runs none
    if by_domjudge and not has_grader and any(node.name == "secret" for node in root.nodes()):
        return _DomjudgeScoring(settings, validator_scores).group(root)
    return replace(_LegacyScoring(settings, validator_scores).group(root), pays_only_if_passed=True)


class _LegacyScoring:
    _DEFAULT_VERDICT: _VerdictRule = "worst"

    def __init__(self, settings: Settings, validator_scores: bool) -> None:
        self._settings = settings
        self._validator_scores = validator_scores

    def group(self, node: Node) -> Group:
        flags, scored = words(node.config.grader_flags or ""), self._settings.scored
        if node.config.grading == "custom":
            return self._custom_group(node, flags)
        for flag in sorted(set(flags).difference(_FLAGS)):
            self._settings.notes.append(f"passed over the unknown grader flag '{flag}'")
        members = self._members(node)
        stops = node.config.on_reject != "continue"
        if "ignore_sample" in flags and not node.name and len(members) == 2:
            sample, secret = members
            assert isinstance(sample, Group)
            assert isinstance(secret, Group)
            # With `break`, a failed sample is the last result, and so the one that is used.
            needed = ("sample",) if stops and sample.counts else ()
            if scored or not stops:
                members = [replace(sample, counts=False), replace(secret, requires=needed)]
        rule = _last_flag(flags, _RULES, "sum")
        max_points = self._max_points(node, rule, members)
        return Group(
            rule=rule,
            members=tuple(members),
            points=_combined(rule, _counted(members)) if max_points is None else max_points,
            name=node.name * scored,
            stops=stops,
            verdict=_last_flag(flags, _VERDICTS, self._DEFAULT_VERDICT),
            any_passes="accept_if_any_accepted" in flags,
            unbounded=max_points is None,
        )

    def _custom_group(self, node: Node, flags: tuple[str, ...]) -> Group:
        """Only the package's grader knows what the flags mean, and only `range` says what the group can earn."""
        members, top = self._members(node), self._top_of_range(node)
        return Group(
            rule="sum",
            members=tuple(members),
            points=_combined("sum", members) if top is None else top,
            name=node.name if self._settings.scored else "",
            stops=node.config.on_reject != "continue",
            unbounded=top is None,
            limit=top,
            custom=True,
            grader_args=flags,
        )

    def _members(self, node: Node) -> list[Case | Group]:
        return [self.group(each) if isinstance(each, Node) else self._case(node, each) for each in node.members]

    def _case(self, node: Node, test: int) -> Case:
        if not self._settings.scored and node.config.grading != "custom":
            rule: CheckerScore = "" if self._settings.legacy else "forbidden"
            return Case(test, Fraction(), partial_passes=True, checker_score=rule)
        points = _parse_number(node, "accept_score", node.config.accept_score, 1)
        consolation = _parse_number(node, "reject_score", node.config.reject_score, 0)
        return Case(test, points, consolation, partial_passes=True, unbounded=True)

    def _max_points(self, node: Node, rule: Rule, members: Sequence[Case | Group]) -> Fraction | None:
        """What the members can earn, capped by `range`, which is inherited and may be too wide. None if unbounded."""
        counted = _counted(members)
        is_unbounded = any(each.unbounded if isinstance(each, Group) else self._validator_scores for each in counted)
        caps = [] if is_unbounded else [_combined(rule, counted)]
        if (top := self._top_of_range(node)) is not None:
            caps.append(top)
        return min(caps, default=None)

    def _top_of_range(self, node: Node) -> Fraction | None:
        if node.config.range is None or not self._settings.scored:
            return None
        ends = words(node.config.range)
        if len(ends) != 2:
            node.config_files["range"].fail(("range",), "range: expected two numbers, as in 0 100")
        return None if ends[1].lower().lstrip("+.") in ("inf", "infinity") else _parse_number(node, "range", ends[1], 0)


class _DomjudgeScoring(_LegacyScoring):
    """DOMjudge reads the legacy keys by its own rules."""

    _DEFAULT_VERDICT = "first"

    def group(self, node: Node) -> Group:
        if node.has_config:  # it inherits nothing
            node = node._replace(config=node.own_config)
        group = super().group(node)
        if node.config.accept_score is not None and all(isinstance(each, int) for each in node.members):
            points = _parse_number(node, "accept_score", node.config.accept_score, 0)
            group = replace(group, rule="all", points=points, unbounded=False)
        # Samples without settings are in no group.
        return replace(group, counts=False) if node.name == "sample" and not node.has_config else group

    def _case(self, node: Node, test: int) -> Case:
        return Case(test, Fraction(), partial_passes=True, unbounded=True, checker_score="counted")


class _MaxScoreScoring:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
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
        """`share` is the group's maximum score if it states none. None means unbounded."""
        max_points = _stated_maximum(node, share)
        default = "sum" if node.name == "secret" or max_points is None else "pass-fail"
        rule = _RULES.get(node.own_config.score_aggregation or node.own_config.scoring.aggregation or default, "all")
        requires = self._required_groups(node)
        parts = _members(node)
        each = _default_share(max_points, parts) if rule == "sum" else max_points
        members = [self._group(part, each) if isinstance(part, Node) else _case(part, rule, each) for part in parts]
        unbounded = rule != "all" and any(member.unbounded for member in members)
        points = (max_points or Fraction()) if rule == "all" else _combined(rule, members)
        # Only a stated maximum binds, or the default of 2025-09, which early drafts did not have.
        limit = _stated_maximum(node, share if node.name == "secret" and self._settings.is_2025 else None)
        if limit is not None and points > limit:
            self._settings.notes.append(
                f"the groups in {node.name} are worth {float(points):g} points, so a submission that earns more than "
                f"its {float(limit):g} gets JE; correct max_score in test_group.yaml"
            )
        self._earlier.append(node.name)
        needed = not self._required.isdisjoint((node.name, node.name.removeprefix("secret/")))
        return Group(
            rule=rule,
            members=tuple(members),
            points=points if limit is None else min(points, limit),
            name=node.name,
            requires=requires,
            any_passes=rule == "sum" and not unbounded and not needed,
            unbounded=unbounded,
            limit=limit,
        )

    def _required_groups(self, node: Node) -> tuple[str, ...]:
        found = []
        for name in _requirements(node):
            known = [each for each in (name, f"secret/{name}") if each in self._earlier]
            if not known and name != "sample":
                key = "require_pass" if node.own_config.require_pass else "scoring"
                hint = suggestion(name, self._earlier)
                node.config_files[key].fail((key,), f"'{name}' is not an earlier group; {hint}")
            found += known[:1]
        return tuple(found)


def _case(test: int, rule: Rule, max_points: Fraction | None) -> Case:
    if rule == "all":
        return Case(test, Fraction(), partial_passes=True, checker_score="forbidden")
    if max_points is None:
        return Case(test, Fraction(), partial_passes=True, unbounded=True, checker_score="required")
    return Case(test, max_points, partial_passes=True, checker_score="optional")


def _requirements(node: Node) -> tuple[str, ...]:
    return words(node.own_config.require_pass or node.own_config.scoring.require_pass or "")


def _members(node: Node) -> list[Node | int]:
    """The node's tests and groups. A subfolder without settings is not a group, so its members are listed instead."""
    return [
        part
        for member in node.members
        for part in (_members(member) if isinstance(member, Node) and not member.has_config else [member])
    ]


def _stated_maximum(node: Node, default: Fraction | None) -> Fraction | None:
    stated = (("max_score", node.own_config.max_score), ("scoring", node.own_config.scoring.max_score))
    for key, written in (*stated, ("scoring", node.own_config.scoring.score)):
        if written is not None:
            return None if written == "unbounded" else _parse_number(node, key, written, 0)
    return default


def _default_share(max_points: Fraction | None, parts: Sequence[Node | int]) -> Fraction | None:
    """The maximum of a member that states none: an equal share of what the others leave."""
    stated = [each for part in parts if isinstance(part, Node) and (each := _stated_maximum(part, None)) is not None]
    return None if max_points is None else max(max_points - sum(stated), Fraction()) / max(len(parts) - len(stated), 1)


def _counted(members: Sequence[Case | Group]) -> list[Case | Group]:
    return [each for each in members if isinstance(each, Case) or each.counts]


def _combined(rule: Rule, members: Sequence[Case | Group]) -> Fraction:
    return combined(rule, [each.points for each in members])


def _last_flag(flags: Sequence[str], meanings: dict[str, T], default: T) -> T:
    return next((meanings[flag] for flag in reversed(flags) if flag in meanings), default)


def _parse_number(node: Node, key: str, written: str | float | None, default: int) -> Fraction:
    try:
        number = float(default if written is None else written)
    except (ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        node.config_files[key].fail((key,), f"{key}: expected a number, not {str(written)[:40]!r}")
    return Fraction(str(number))
