"""Gives each request a token, has it judged, and finds its result again."""

import functools
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec.structs import replace

from judge.embedding.service import Judge, Run
from judge.errors import JudgeError, Refused, UsageError
from judge.model.problem import MIB
from judge.model.results import Result, Verdict
from judge.reports.documents import result_document
from judge.server.judge0 import answers
from judge.server.judge0.requests import LANGUAGE_IDS, Judging, Submission
from judge.server.judge0.tickets import Ticket, Tickets

QUEUE_SIZE = 1000
QUEUE_BYTES = 128 * MIB


class Service:
    def __init__(self, judge: Judge, tickets: Tickets, warn: Callable[[str], None]) -> None:
        """It takes up the requests that an earlier server left unfinished."""
        self.judge, self._tickets, self.warn = judge, tickets, warn
        versions = judge.languages()
        installed = [each for each in LANGUAGE_IDS if each in versions]
        self.languages = {number: each for each in reversed(installed) for number in LANGUAGE_IDS[each]}
        self.names = {number: f"{each} ({versions[each]})" for number, each in self.languages.items()}
        self._waiting: dict[str, tuple[int, Future[Ticket]]] = {}  # each with its size
        self._waiting_bytes = 0
        self._lock = threading.RLock()
        for ticket in tickets.unfinished():
            self._start(ticket, _request_of(ticket))

    @property
    def queue_size(self) -> int:
        return len(self._waiting)

    def add(self, requests: Sequence[Submission | Judging]) -> list[tuple[str, Future[Ticket]]]:
        """Gives each one's token, and a future for when its result is kept."""
        encoded = [msgspec.json.encode(each) for each in requests]
        with self._lock:
            is_full = len(self._waiting) + len(requests) > QUEUE_SIZE
            if is_full or self._waiting_bytes + sum(map(len, encoded)) > QUEUE_BYTES:
                raise Refused("too many", "queue is full")
            tickets = self._tickets.add(encoded)
            return [(each.token, self._start(each, request)) for each, request in zip(tickets, requests, strict=True)]

    def ticket(self, token: str) -> Ticket | None:
        return self._tickets.get(token)

    def record(self, ticket: Ticket) -> dict[str, Any] | None:
        """Every field of a submission. None if the ticket is a judging's."""
        if not isinstance(submission := _request_of(ticket), Submission):
            return None
        run, number = ticket.result and msgspec.msgpack.decode(ticket.result, type=Run), submission.language_id
        return answers.record_of(submission, self.languages.get(number, ""), run or None) | {
            "token": ticket.token,
            "language": {"id": number, "name": self.names.get(number, "")},
            "created_at": datetime.fromtimestamp(ticket.created, UTC),
            "finished_at": ticket.finished and datetime.fromtimestamp(ticket.finished, UTC),
        }

    def judging(self, ticket: Ticket) -> dict[str, Any] | None:
        """None if the ticket is a submission's."""
        if not isinstance(_request_of(ticket), Judging):
            return None
        return {"token": ticket.token, "result": ticket.result and msgspec.json.decode(ticket.result)}

    def _start(self, ticket: Ticket, request: Submission | Judging) -> Future[Ticket]:
        kept: Future[Ticket] = Future()
        kept.set_running_or_notify_cancel()  # a client that stops waiting cancels nothing
        with self._lock:
            self._waiting[ticket.token] = len(ticket.request), kept
            self._waiting_bytes += len(ticket.request)
        running: Future[Any] = Future()
        try:
            running = self._submit(request)
        except (UsageError, JudgeError) as error:
            running.set_exception(error)
        running.add_done_callback(functools.partial(self._finish, ticket, request))
        return kept

    def _submit(self, request: Submission | Judging) -> Future[Any]:
        if not (language := self.languages.get(request.language_id)):
            raise JudgeError(f"the language with id {request.language_id} is no longer installed")
        if isinstance(request, Judging):
            return self.judge.submit(request.problem(), request.source_code, language)
        return self.judge.execute(
            request.source_code,
            language,
            request.stdin or b"",
            args=request.arguments(),
            files=dict(request.files()),
            time_limit=request.cpu_time_limit,
            memory_limit=request.memory_limit / 1024,
            output_limit=request.max_file_size / 1024,
            merge_stderr=request.redirect_stderr_to_stdout,
            processes=request.max_processes_and_or_threads,
        )

    def _finish(self, ticket: Ticket, request: Submission | Judging, running: Future[Any]) -> None:
        """What was cancelled, or whose result cannot be kept, is judged again at the next start."""
        with self._lock:
            size, kept = self._waiting.pop(ticket.token)
            self._waiting_bytes -= size
        try:
            if running.cancelled():
                raise JudgeError("the server has stopped")
            outcome = running.exception() or running.result()
            kept.set_result(self._tickets.finish(ticket, _stored(request, outcome)))
        except JudgeError as error:
            kept.set_exception(error)


def _request_of(ticket: Ticket) -> Submission | Judging:
    request: Submission | Judging = msgspec.json.decode(ticket.request, type=Submission | Judging)
    return request


def _stored(request: Submission | Judging, outcome: Run | Result | BaseException) -> bytes:
    if isinstance(outcome, Result):
        return msgspec.json.encode(result_document(outcome))
    if isinstance(outcome, BaseException):
        if isinstance(request, Judging):
            return msgspec.json.encode({"verdict": Verdict.JE, "message": str(outcome), "score": None, "tests": []})
        outcome = Run(verdict=Verdict.JE, message=str(outcome))
    assert isinstance(request, Submission)
    if outcome.verdict is not Verdict.JE and outcome.wall_s > (request.wall_time_limit or outcome.wall_s):
        outcome = replace(outcome, verdict=Verdict.TLE, message="took longer than the wall time limit")
    return msgspec.msgpack.encode(outcome)
