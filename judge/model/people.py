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
    id_is_temporary: bool = False  # the first of `ids` is a Moodle participant number

    @property
    def participant(self) -> str | None:
        """Their number in one Moodle assignment."""
        return self.ids[0] if self.id_is_temporary else None

    @property
    def lasting_ids(self) -> tuple[str, ...]:
        return self.ids[1:] if self.id_is_temporary else self.ids


class Author(Struct, frozen=True, omit_defaults=True):
    """One person, with everything that is known to name them."""

    name: str  # as reports show it; namesakes have their ids added
    id: str | None = None
    identities: tuple[Identity, ...] = ()
    student: Student | None = None  # their row on a roster
    roster: str = ""  # that roster's path, relative to the database
    team: str = ""  # their team's id in a contest's accounts
