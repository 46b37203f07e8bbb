"""Audits a checker: starts from outputs that it accepts, changes them, and sees whether it still does."""

import time
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from checkers.text import character_start
from judge import text
from judge.authoring.audit import flaws, probes
from judge.authoring.audit.flaws import WAIVABLE, Flaw, size_of
from judge.authoring.audit.probes import Probe
from judge.authoring.audit.probing import Baseline, Prober, ProbeResult
from judge.authoring.audit.profile import OutputProfile, profile_outputs
from judge.authoring.audit.values import token_probes
from judge.errors import JudgeError, UsageError, suggestion
from judge.graders.worker import Worker
from judge.model.events import Notice
from judge.model.package import Package
from judge.model.problem import MIB, Checker, Problem, Source, Test
from judge.model.results import Finding
from judge.session import jury
from judge.session.session import Session

_MAX_BYTES = 4000
# A checker with the first flaw would show the others too.
_IMPLIED = {
    "garbage": ("not-finite", "negative-value", "large-value"),
    "empty-output": ("cut-output",),
    "large-value": ("modular-value",),
}
_WHITESPACE_SENSITIVE = ("exact", "lines")
_THOROUGH_TESTS = 3  # the smallest get every probe, however large they are
_FULL_TESTS = 20  # the next get as many as their size allows on one output; all other outputs get a few
_FEW_PROBES = 40
_BYTES_PER_BASELINE = 2 * MIB
_MAX_EXAMPLES = 4  # each may need compiling
_SMALL_INPUT = 1 << 16
_TESTS_TO_GENERALISE = 10  # if the time runs out, "never rejected" needs this many behind it


class CheckerAudit(Struct, frozen=True):
    findings: tuple[Finding, ...]
    outputs_tried: int
    waived: int
    complete: bool  # false if the time ran out


def audit_checker(
    session: Session, package: Package, problem: Problem, *, against: Checker | None, seed: int, seconds: float
) -> CheckerAudit:
    """No check starts after `seconds`; one that is under way may take the checker's own time limit."""
    deadline = time.monotonic() + seconds
    halfway = deadline - seconds / 2
    for notice in _unknown_waivers(package):
        session.emit(notice)
    prober = Prober(session, problem.checker, against)
    tests = sorted(problem.tests, key=lambda test: test.input.size + (test.answer.size if test.answer else 0))

    answers = [Baseline(test, Path(test.answer.path).read_bytes()) for test in tests if test.answer]
    solved = [
        each for each in _accepted_outputs(session, package, problem, tests, prober, halfway) if each not in answers
    ]
    unchanged = Probe("no change", "near", b"", 0, 0)
    jury_answer = replace(unchanged, kind=flaws.JURY_ANSWER if package.answers_are_outputs else None)
    starts = [(each, jury_answer) for each in answers]
    starts += [(each, unchanged) for each in solved]
    starts.sort(key=lambda start: start[0].test.input.size)
    unchanged_results = prober.run(f"{package.name}: checking answers", starts, deadline - seconds / 4)
    baselines = [
        replace(result.baseline, share=result.response.share, points=result.response.points)
        for result in unchanged_results
        if result.response.share
    ]
    if not baselines and not prober.timed_out:
        session.emit(Notice(f"{package.name}: no accepted output to start from, so only junk is tried on the checker"))

    profile = profile_outputs([each.output for each in baselines], package.statement)
    plan: list[tuple[Baseline, Probe]] = []
    for rank, test in enumerate(tests):
        if prober.in_time(deadline):
            own = [each for each in baselines if each.test == test]
            plan += _plan(problem.checker, test, own, profile, rank, Random(f"{seed} {test.name}"))
    # If it hangs on a right answer, probing it would only use up the time.
    hangs = any(result.hung for result in unchanged_results)
    results = [] if hangs else prober.run(f"{package.name}: probing the checker", plan, deadline)
    session.release_hosts()
    if prober.unanswered:
        lacking = text.count(len(prober.unanswered), "test")
        session.emit(Notice(f"{package.name}: a checker reads the jury's answer, which is missing for {lacking}"))

    found = list(flaws.flaws_of_single_probes(unchanged_results + results))
    if _may_generalise(results, prober.timed_out):
        found += flaws.flaws_across_probes(results, profile)
    if results and all(result.accepted for result in results):  # one flaw, which every probe shows
        found = [flaw for flaw in found if flaw.kind in ("garbage", "disagreement", flaws.JURY_ANSWER)]
    findings, waived = _findings_of(found, package)
    return CheckerAudit(findings, len(unchanged_results) + len(results), waived, not prober.timed_out)


def _accepted_outputs(
    session: Session, package: Package, problem: Problem, tests: Sequence[Test], prober: Prober, deadline: float
) -> list[Baseline]:
    """What the right programs print on the small tests, each output once."""
    sources = [package.solution] if package.solution else []
    sources += [example.source for example in package.examples if example.accepted][:_MAX_EXAMPLES]
    small = [test for test in tests[:_FULL_TESTS] if test.input.size <= _SMALL_INPUT] or tests[:_THOROUGH_TESTS]
    broken: set[Source] = set()

    def solve(worker: Worker, task: tuple[Test, Source]) -> Baseline | None:
        test, source = task
        if source in broken or not prober.in_time(deadline):
            return None
        try:
            return Baseline(test, jury.solve(worker, source, problem, test))
        except (JudgeError, UsageError):  # for `verify` to report
            broken.add(source)
            return None

    tasks = [(test, source) for test in small for source in sources]
    outputs = session.map(f"{package.name}: collecting outputs", solve, tasks)
    sound = (output for output, (_, source) in zip(outputs, tasks, strict=True) if output and source not in broken)
    return list(dict.fromkeys(sound))


def _plan(
    checker: Checker, test: Test, baselines: Sequence[Baseline], profile: OutputProfile, rank: int, rng: Random
) -> Iterator[tuple[Baseline, Probe]]:
    if rank < _THOROUGH_TESTS:
        yield from ((baselines[0] if baselines else Baseline(test, b""), probe) for probe in probes.junk_probes())
    for baseline in baselines:
        output = baseline.output
        allowance = _BYTES_PER_BASELINE // (test.input.size + len(output) + 1)
        if not allowance and rank >= _THOROUGH_TESTS:
            continue
        chosen = list(probes.structure_probes(output, profile, rng))
        if checker.source or checker.name not in _WHITESPACE_SENSITIVE:
            chosen += probes.whitespace_probes(output)
        chosen += token_probes(output, profile, rng, thorough=rank < _THOROUGH_TESTS)
        if rank >= _THOROUGH_TESTS:
            full = rank < _FULL_TESTS and baseline is baselines[0]
            chosen = rng.sample(chosen, min(len(chosen), allowance, allowance if full else _FEW_PROBES))
        yield from ((baseline, probe) for probe in chosen)


def _may_generalise(results: Sequence[ProbeResult], timed_out: bool) -> bool:
    """Whether enough probes ran to say that the checker never rejects something."""
    if any(result.hung and result.probe.family != "far" for result in results):
        return False  # similar probes were then skipped
    return not timed_out or len({result.baseline.test.name for result in results}) > _TESTS_TO_GENERALISE


def _findings_of(flaws: Sequence[Flaw], package: Package) -> tuple[tuple[Finding, ...], int]:
    """The findings, the certain ones first, and how many suspicions were waived."""
    kept: dict[tuple[str, Hashable], Flaw] = {}
    waived: set[tuple[str, Hashable]] = set()
    for flaw in sorted(flaws, key=lambda flaw: (flaw.waiver is not None, size_of(flaw.example))):
        if flaw.waiver and {flaw.waiver, flaw.kind} & set(package.waivers):
            waived.add((flaw.kind, flaw.site))
        else:
            kept.setdefault((flaw.kind, flaw.site), flaw)
    causes = [flaw for flaw in kept.values() if flaw.waiver != "garbage:word"]
    implied = {kind for flaw in causes for kind in _IMPLIED.get(flaw.kind, ())}
    return tuple(_finding(flaw, package) for flaw in kept.values() if flaw.kind not in implied), len(waived)


def _unknown_waivers(package: Package) -> Iterator[Notice]:
    for waiver in package.waivers:
        if (kind := waiver.partition(":")[0]) not in WAIVABLE:
            yield Notice(f"{package.name}: the waiver '{waiver}' names no suspicion; {suggestion(kind, WAIVABLE)}")


def _finding(flaw: Flaw, package: Package) -> Finding:
    test, output = flaw.example.baseline.test, flaw.example.output
    with open(test.input.path, "rb") as file:
        given = file.read(_MAX_BYTES)
    return Finding(
        kind=flaw.kind,
        message=f"{test.name}: {flaw.message}",
        problem=package.name,
        input=_shown(given, test.input.size),
        output=_shown(output, len(output)),
        waiver=flaw.waiver,
    )


def _shown(data: bytes, size: int) -> str:
    shown = text.printable(data[: character_start(data, _MAX_BYTES)].decode(errors="backslashreplace"))
    return shown if size <= _MAX_BYTES else f"{shown}... ({text.size(size)} in all)"
