"""A problem's time limit, for showing."""

from msgspec.structs import replace

from judge.errors import JudgeError, UsageError
from judge.model.events import Listener, Notice
from judge.model.package import Package
from judge.workflows.options import Options
from judge.workflows.session import Session


def with_derived_limit(package: Package, options: Options, listener: Listener) -> Package:
    """Derives the limit if the package leaves it out. A problem that is too broken for that can still be shown."""
    if not package.timing:
        return package
    try:
        with Session(options, listener, [package]) as session:
            return replace(package, limits=session.prepare(package).limits, timing=None)
    except (JudgeError, UsageError) as error:
        listener(Notice(f"{package.name}: cannot derive the time limit: {error}"))
        return package
