"""Moves a session's judging to a cluster."""

import contextlib
from collections.abc import Callable, Iterator, Sequence

from judge.engine.cluster.address import Cluster
from judge.errors import UsageError
from judge.model.problem import Problem, Source
from judge.model.submissions import FoundSubmission
from judge.workflows.session import Session

Join = Callable[[Sequence[Problem], Sequence[FoundSubmission]], None]


@contextlib.contextmanager
def connection_to(cluster: Cluster, session: Session) -> Iterator[Join]:
    """Connects at once, so that a wrong address fails early. Call what it gives when the problems are ready."""
    try:
        from judge.engine.cluster.client import Dask
        from judge.engine.cluster.connection import connected
    except ImportError:
        remedy = "in a clone of judge, run: pip install '.[cluster]' (the extra of judge-harness[cluster])"
        raise UsageError(f"--cluster needs Dask; {remedy}") from None
    with connected(cluster) as client, contextlib.ExitStack() as stack:

        def join(problems: Sequence[Problem], submissions: Sequence[FoundSubmission]) -> None:
            languages = {language for each in submissions if (language := _language(session, each))}
            if problems and languages:
                mode = session.options.sandbox or "strict"
                session.executor = executor = Dask(client, session.builder, mode, problems, languages, session.emit)
                stack.callback(executor.close)
                executor.muster()

        yield join


def _language(session: Session, submission: FoundSubmission) -> str | None:
    names = tuple((name, b"") for name in submission.files)
    try:
        return session.catalog.of(Source(submission.name, names, session.options.lang)).id if names else None
    except UsageError:
        return None
