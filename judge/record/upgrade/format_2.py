"""Reads format 2. It kept graded and served work apart, and no row said which assignment a submission was for."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from judge.model.contest import ContestProblem, RosterFile, Settings
from judge.model.people import Author
from judge.model.record import Cell, HandIn, Judging, MarkByHand, Submission, Subtask
from judge.model.results import Verdict
from judge.record.database import Database
from judge.record.encoding import to_json, to_score
from judge.record.store import Details

T = TypeVar("T")
Json = dict[str, Any]

# Format 3 has other tables of these names, or none.
REPLACED_TABLES = ("problems", "submissions", "withdrawals", "judgings", "hand_ins", "assignments", "manual_marks",
                   "journal", "passwords", "sessions", "unfinished")  # fmt: skip


class Reading(NamedTuple):
    """What one `grade` was given."""

    file: str
    problems: list[int]
    people: set[int]
    roster: RosterFile | None
    settings: Settings | None
    names_a_rule: bool
    languages: tuple[str, ...]
    extensions: dict[str, datetime]
    extended: dict[int, str]  # each person's name among those


def convert(value: object, kind: type[T]) -> T:
    return msgspec.convert(value, kind, dec_hook=lambda _, written: Fraction(written))


class OldRecord:
    """The tables, which have been renamed to old_NAME. People who were one are given one id."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.people: dict[int, Author] = {}
        self.duplicates: dict[int, int] = {}  # the people whom only this upgrade finds to be another
        self._merged: dict[int, int] = {}
        self._read_people()
        self.versions = {
            row: ContestProblem(
                id=name,
                name=name,
                number=number or row,
                path=path or "",
                version=content or "",
                max_score=Fraction(most),
            )
            for row, number, name, path, content, most in self._rows("problems")
        }
        self._same_problem = self._first_numbers()
        self.versions = {row: replace(each, number=self.problem(each.number)) for row, each in self.versions.items()}
        self.journal: list[Json] = [json.loads(change) for _, change in self._rows("journal")]
        for listed in (each for change in self.journal for each in change.get("lineup", {}).get("problems", ())):
            listed["number"] = self.problem(listed["number"])
        self.readings = [self._reading(json.loads(stored)) for _, stored in self._rows("assignments")]
        self.submissions = {each.id: each for each in self._submissions()}
        self.withdrawals = {number: datetime.fromisoformat(time) for number, time in self._rows("withdrawals")}
        self.hand_ins: list[tuple[Cell, HandIn]] = list(self._hand_ins())
        self.marks = [
            MarkByHand(
                self.person(person), self.problem(problem), to_score(score), Fraction(most), reason, last, time=time
            )
            for _, person, problem, score, most, reason, written, last in self._rows("manual_marks")
            for time in [datetime.fromisoformat(written)]
        ]
        self.judgings: dict[int, list[Judging]] = defaultdict(list)  # by submission
        self.from_format_1: dict[int, int] = {}  # each such submission, with how many attempts it was chosen from
        self._read_judgings()

    def person(self, number: int) -> int:
        while number in self._merged:
            number = self._merged[number]
        return number

    def problem(self, number: int | None) -> int:
        return self._same_problem.get(number or 0, 0)

    def _first_numbers(self) -> dict[int, int]:
        """For each problem, the first with its name and path. Serving a graded problem could give it a second id."""
        latest = {each.number: each for each in self.versions.values()}
        first: dict[object, int] = {}
        return {key: first.setdefault((each.id, each.path or key), key) for key, each in sorted(latest.items())}

    def latest_version(self, problem: int) -> ContestProblem:
        return next(each for each in reversed(self.versions.values()) if each.number == problem)

    def details(self, judging: int) -> str:
        """Format 1 said neither which test gave the verdict, nor whom a checker's message was for."""
        result = json.loads(self._database.rows("SELECT result FROM old_judgings WHERE id = ?", judging)[0][0])
        tests = result.get("tests", [])
        for test in tests:
            is_checkers = test["verdict"] in ("AC", "PA", "WA") and not (test.get("evidence") or {}).get("answer")
            test.setdefault("team_message", "" if is_checkers and test.get("message") else None)
        outcomes = [(test["verdict"], test.get("message", "")) for test in tests]
        outcome = result["verdict"], result.get("message", "")
        result.setdefault(
            "failed_test", outcomes.index(outcome) if outcome in outcomes and outcome[0] != "AC" else None
        )
        if result["verdict"] == "UNJUDGED":  # neither format kept the remedy apart
            result["team_message"] = result.get("message", "").rsplit("; ", 1)[0]
        return to_json(convert(result, Details))

    def _rows(self, table: str) -> list[Any]:
        return self._database.rows(f"SELECT * FROM old_{table} ORDER BY rowid")

    def _read_people(self) -> None:
        """Serving a class that had been graded made a second person of each student."""
        for row, person, author, merged_into in self._database.rows("SELECT * FROM people"):
            self.people[person or row] = msgspec.json.decode(author, type=Author)
            if merged_into:
                del self.people[person]
                self._merged[person] = merged_into
        first: dict[object, int] = {}
        for person, author in list(self.people.items()):
            if (same := first.setdefault(author.student or (author.name, author.id), person)) != person:
                self.duplicates[person] = self._merged[person] = same
                del self.people[person]

    def _reading(self, stored: Json) -> Reading:
        settings = stored.get("settings")
        return Reading(
            file=stored.get("file", ""),
            problems=list(dict.fromkeys(map(self.problem, stored["problems"]))),
            people=set(map(self.person, stored.get("people", ()))),
            roster=convert(stored["roster"], RosterFile) if stored.get("roster") else None,
            settings=settings and replace(convert(settings, Settings), rule=stored.get("rule") or "latest"),
            names_a_rule=bool(stored.get("rule")),
            languages=tuple(stored.get("languages", ())),
            extensions=convert(settings["extensions"], dict[str, datetime]) if settings else {},
            extended={self.person(int(person)): name for person, name in stored.get("extended", {}).items()},
        )

    def _submissions(self) -> Iterator[Submission]:
        for number, person, problem, name, path, source, late, received, submitted in self._rows("submissions"):
            yield Submission(
                id=number,
                person=self.person(person),
                problem=self.problem(problem),
                name=name,
                path=path,
                source=source,
                late=bool(late and path),
                received_at=datetime.fromisoformat(received),
                submitted_at=submitted and datetime.fromisoformat(submitted),
            )

    def _hand_ins(self) -> Iterator[tuple[Cell, HandIn]]:
        """One with no submissions stands for an absent student. A renamed file was a new one, but kept its place."""
        first_seen: dict[object, datetime] = {}
        for number, person, problem, stray, listed, keep, precedence in self._rows("hand_ins"):
            cell, own = (
                Cell(self.person(person), self.problem(problem), stray),
                [self.submissions[n] for n in json.loads(listed)],
            )
            for each in own:
                key = cell, each.path, each.source
                if precedence and key in first_seen:
                    self.submissions[each.id] = replace(each, received_at=min(each.received_at, first_seen[key]))
                first_seen[key] = self.submissions[each.id].received_at
            time = max((each.received_at for each in own), default=datetime.min)
            yield cell, HandIn(tuple(each.id for each in own), keep, precedence, id=number, time=time)

    def _read_judgings(self) -> None:
        """The subtasks of a served submission were in the journal."""
        rulings = {each["ruling"]["id"]: each["ruling"] for each in self.journal if each["type"] == "Ruled"}
        with self._database.connection() as connection:
            for row in connection.execute("SELECT * FROM old_judgings ORDER BY id"):
                number, submission, version, time, verdict, score, language, retryable, stored, subtasks = row
                result, problem = json.loads(stored), self.versions.get(version)
                scores = json.loads(subtasks) if subtasks else rulings.get(number, {}).get("subtasks", {})
                most = {each["name"]: Fraction(each["max_score"]) for each in result.get("groups", ())}
                most[""] = Fraction(result["max_score"]) - sum(most[name] for name in scores if name)
                judging = Judging(
                    id=number,
                    submission=submission,
                    time=datetime.fromisoformat(rulings.get(number, {}).get("time", time)),
                    version=problem.version if problem else "",
                    verdict=Verdict(verdict),
                    score=to_score(score),
                    subtasks=tuple(Subtask(name, Fraction(each), most[name]) for name, each in scores.items()),
                    language=language,
                    time_s=max((each.get("time_s", 0.0) for each in result.get("tests", ())), default=None),
                    retryable=bool(retryable),
                )
                self.judgings[submission].append(judging)
                if problem and not problem.version:
                    self.from_format_1[submission] = result.get("attempts", 1)
                if problem and (judging.score or 0) > problem.max_score:
                    self.versions[version] = replace(problem, unbounded=True)
                if language and not self.submissions[submission].language:
                    self.submissions[submission] = replace(self.submissions[submission], language=language)
