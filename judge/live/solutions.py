"""The jury's own solutions, judged as a team's would be, and each compared with what is expected of it.

They are in the record, but are nobody's work: no scoreboard, report or feed has them.
"""

from collections.abc import Iterable
from concurrent.futures import Future

from msgspec.structs import replace

from judge.authoring.verify.examples import example_job, mismatch
from judge.engine.backend import Outcome
from judge.engine.engine import Engine
from judge.errors import UsageError
from judge.live.dispatcher import Task
from judge.live.judging import LiveJudge, judge_error
from judge.live.problems import ServedProblem
from judge.model.live import Solution
from judge.model.package import Example, expecting
from judge.model.problem import Source
from judge.model.record import Expected, Submission, now
from judge.model.results import Result, Verdict


class Solutions:
    def __init__(self, judge: LiveJudge) -> None:
        self._judge, self._state, self._contest = judge, judge.state, judge.state.contest
        self._queued: set[int] = set()
        self._faults: dict[int, tuple[Example, str]] = {}  # by judging: what was expected, and how it differs

    def send(self, served: ServedProblem, source: Source, expected: Verdict) -> Submission:
        with self._state.writing():
            number = self._add(served, source)
            self._state.add(Expected(number, expected, time=now()))
        self.resume()
        return self._contest.solutions[number]

    def send_examples(self, problems: Iterable[int]) -> None:
        """Those that come with these problems. Each takes the place of its earlier run."""
        with self._state.writing():
            for served in map(self._judge.problems.__getitem__, problems):
                for example in filter(self._is_offered, served.package.all_examples):
                    self._add(served, example.source)
        self.resume()

    def resume(self) -> None:
        """Judges those with no verdict, with JE, or with one from before their problem was mended."""
        with self._state.lock:
            for solution, example in self._current():
                if solution.id not in self._queued and (solution.is_pending or self._is_outdated(solution)):
                    self._queued.add(solution.id)
                    self._judge.dispatcher.add(_Solving(self, self._judge, solution, example))

    def release(self, solution: Submission) -> None:
        with self._state.lock:
            self._queued.discard(solution.id)

    def results(self) -> list[Solution]:
        """By problem. It may use the disk."""
        with self._state.lock:
            current, queued = self._current(), set(self._queued)
        waiting = (replace(each, judging=None) if each.id in queued else each for each, _ in current)
        return [
            Solution(each, _described(example), self._fault(each, example))
            for each, (_, example) in zip(waiting, current, strict=True)
        ]

    def left_out(self) -> dict[int, list[str]]:
        """By problem, the names of its solutions in languages that no team can use."""
        return {
            number: [each.source.name for each in served.package.all_examples if not self._is_offered(each)]
            for number, served in self._judge.problems.items()
        }

    def _is_offered(self, example: Example) -> bool:
        try:
            language = self._judge.session.catalog.of(example.source).id
        except UsageError:
            return False
        return any(each.id == language for each in self._contest.config.languages)

    def _add(self, served: ServedProblem, source: Source) -> int:
        draft = Submission(
            person=0,
            problem=served.listed.number,
            name=source.name,
            language=source.language or "",
            entry_point=source.entry,
            received_at=now(),
        )
        return self._state.store.add_submission(self._state.assignment.id, draft, source.files).id

    def _current(self) -> list[tuple[Submission, Example]]:
        """Each that the jury has sent, and the latest run of each that a problem still has."""
        contest, found = self._contest, []
        for number in contest.problems:
            own = [each for each in contest.solutions.values() if each.problem == number]
            latest = {each.name: each for each in own if each.id not in contest.expected}
            examples = filter(self._is_offered, self._judge.problems[number].package.all_examples) if latest else ()
            found += [(latest[each.source.name], each) for each in examples if each.source.name in latest]
            sent = ((each, contest.expected[each.id]) for each in own if each.id in contest.expected)
            found += [(each, Example(Source(each.name, ()), expecting(verdict))) for each, verdict in sent]
        return found

    def _is_outdated(self, solution: Submission) -> bool:
        version = self._judge.problems[solution.problem].listed.version
        return bool(solution.judging and solution.judging.version != version)

    def _fault(self, solution: Submission, example: Example) -> str:
        if not (judging := solution.judging):
            return ""
        if judging.id not in self._faults or self._faults[judging.id][0] != example:
            result = self._state.store.result(solution, judging, self._contest.problem(solution.problem).max_score)
            faults = (found.message for each in example.expectations if (found := mismatch(each, result)))
            self._faults[judging.id] = example, result.message if solution.is_pending else next(faults, "")
        return self._faults[judging.id][1]


def _described(example: Example) -> str:
    """In short. A fault names the very expectation that was not met."""
    for each in example.expectations:
        if each.score and not each.group:
            return " to ".join(dict.fromkeys(f"{float(bound):g}" for bound in each.score)) + " points"
    for each in example.expectations:
        if each.tests is None and (verdicts := each.verdicts or each.required or each.permitted):
            return " or ".join(verdict for verdict in Verdict if verdict in verdicts)
    return "by group" if example.expectations else "anything"


class _Solving(Task):
    owner = "jury"

    def __init__(self, solutions: Solutions, judge: LiveJudge, solution: Submission, example: Example) -> None:
        self._solutions, self._judge, self._solution, self._example = solutions, judge, solution, example

    def start(self, engine: Engine, priority: int) -> Future[Outcome]:
        """Every test runs afresh, since the point is how this machine times it."""
        session, solution = self._judge.session, self._solution
        self._served = served = self._judge.problems[solution.problem]
        files = self._judge.state.store.source(solution)
        source = Source(solution.name, files, solution.language or None, solution.entry_point)
        example = replace(self._example, source=session.with_language(source, served.problem.rules))
        return engine.submit(replace(example_job(session, served.problem, example), rerun=True), priority)

    def finish(self, outcome: Outcome) -> None:
        self._save(outcome.result)

    def fail(self, error: Exception) -> None:
        self._save(judge_error(self._solution.language, error))

    def _save(self, result: Result) -> None:
        state, served = self._judge.state, self._served
        with state.writing(synced=False):
            state.store.add_judging(self._solution, served.listed.version, result, served.problem.scoring)
        self._solutions.release(self._solution)
        if self._judge.problems[self._solution.problem] is not served:
            self._solutions.resume()
