"""Who handed something in. The results database stores these fields by name."""

from msgspec import Struct


class Identity(Struct, frozen=True, omit_defaults=True):
    """An author as one download names them."""

    name: str
    id: str | None = None
    download: str = ""  # set when the id means nothing outside this download, as with Moodle
    section: str = ""


class Student(Struct, frozen=True):
    """One row of a roster."""

    name: str
    id: str | None
    ids: tuple[str, ...]
    logins: tuple[str, ...]  # emails too
    id_is_temporary: bool = False  # a Moodle participant number, which changes with the assignment


class Author(Struct, frozen=True, omit_defaults=True):
    """One person, with everything that is known to name them."""

    name: str  # as reports show it; namesakes have their ids added
    id: str | None = None
    identities: tuple[Identity, ...] = ()
    student: Student | None = None  # their row on a roster
