"""One run of a program on one input, by the problem's rules, and a second run where the first may have been unfair."""

import os
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.errors import JudgeError
from judge.graders import external
from judge.graders.interaction import interact
from judge.graders.protocols import Judgement
from judge.graders.worker import Worker
from judge.languages.blame import ENDING_SIGNALS
from judge.languages.classify import BORDERLINE, is_borderline
from judge.languages.program import CHECK_TIME_S
from judge.model.problem import Files, Rules, Test
from judge.model.results import Verdict
from judge.sandbox import streams
from judge.sandbox.command import Command, RunResult


class Execution(NamedTuple):
    run: RunResult
    output: bytes | None  # None if it had to write a file, and did not
    judgement: Judgement | None = None  # an interactor's
    excused: bool = False  # the interactor rejected it before it could end, so how it ended says nothing
    kept_waiting: bool = False  # by the interactor's own work
    borderline: bool = False


def measure(worker: Worker, command: Command, rules: Rules, test: Test, time_s: float, feedback: Files) -> Execution:
    first = execute(worker, command, rules, test, feedback)
    killed = first.run.signal in ENDING_SIGNALS and not first.run.exceeded
    if first.excused or not (killed or first.kept_waiting or is_borderline(first.run, time_s)):
        return first
    patient = replace(command, patient=True, wall_s=command.wall_s + CHECK_TIME_S * first.kept_waiting)
    with worker.gate.alone():
        second = execute(worker, patient, rules, test, feedback)
    # Other work can only add time, so the faster of two finished runs is the truer.
    slower = second.run.exceeded == "wall" or second.run.cpu_s > first.run.cpu_s
    keep_first = slower and not killed and not first.run.exceeded
    return (first if keep_first else second)._replace(borderline=not killed)


def execute(worker: Worker, command: Command, rules: Rules, test: Test, feedback: Files = ()) -> Execution:
    command = for_test(command, rules, test)
    if rules.interactor:
        return _interactively(worker, command, rules, test, feedback)
    with streams.holding(b"") if rules.input_file else streams.copy_of(test.input.path) as given:
        run, printed = worker.capture(command, [given.fileno()], forks=False)
    if not rules.output_file:
        return Execution(run, printed)
    written = external.read_output_file(
        f"{worker.sandbox(forks=False).scratch}/{rules.output_file}", command.output + 1
    )
    if written and len(written) > command.output and not run.exceeded:
        run = replace(run, exceeded="output")
    return Execution(run, written)


def for_test(command: Command, rules: Rules, test: Test) -> Command:
    files = test.setup.files
    if rules.input_file:
        files += ((rules.input_file, Path(test.input.path).read_bytes()),)
    if not (files or test.setup.args):
        return command
    return replace(command, argv=command.argv + test.setup.args, files=command.files + files)


def _interactively(worker: Worker, command: Command, rules: Rules, test: Test, feedback: Files) -> Execution:
    assert rules.interactor
    run, jury, jury_first, jury_behind, _ = interact(worker, command, rules.interactor, test, feedback)
    failed_first = not jury_first and not run.succeeded
    try:
        judgement = external.judgement_of(worker, rules.interactor, jury)
    except JudgeError:
        # Kattis blames a validator that fails, whenever it does. Elsewhere the blame goes to whoever failed first.
        if rules.interactor.name == "kattis" or not failed_first or jury.exceeded:
            raise
        judgement = None
    result = external.read_output_file(
        os.path.join(worker.sandbox(forks=True).scratch, external.OUTPUT), command.output
    )
    rejected = judgement is not None and judgement.verdict is Verdict.WA
    return Execution(
        run,
        result or b"",
        judgement,
        excused=jury_first and (rejected or run.exceeded == "cancelled"),
        kept_waiting=run.exceeded == "wall" and (jury_behind or jury.cpu_s > BORDERLINE * run.wall_s),
    )
