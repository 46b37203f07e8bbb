"""A made-up assignment, and a class that hands in new sources each time."""

import itertools
import random
import tempfile
from pathlib import Path
from string import Template
from typing import NamedTuple

import yaml


class Submission(NamedTuple):
    source: Path
    verdict: str


def mode_problem(folder: Path, tests: int) -> Path:
    """Only the last test has a tie, so that a wrong submission runs every test too."""
    (folder / "testdata").mkdir(parents=True)
    (folder / "problem.yaml").write_text("name: Mode\nlimits: {time_limit: 2, memory: 256}\n")
    rng = random.Random(1)
    for number in range(1, tests + 1):
        values = rng.sample(range(1001), 5 * number)
        commonest = values[: 2 if number == tests else 1]
        values += commonest * 3
        rng.shuffle(values)
        (folder / f"testdata/{number:02}.in").write_text(f"{len(values)}\n{' '.join(map(str, values))}\n")
        (folder / f"testdata/{number:02}.ans").write_text(f"{min(commonest)}\n")
    return folder


def hand_in(root: Path, language: str, file_name: str, count: int) -> tuple[Path, list[Submission]]:
    """A new folder of submissions. Their code differs from each other's, and from that of every earlier folder."""
    folder = Path(tempfile.mkdtemp(prefix="class_", dir=root))
    styles = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())[language]
    submissions = []
    for number, style in zip(range(count), itertools.cycle(styles)):
        source = folder / f"student{number:02}" / file_name
        source.parent.mkdir()
        source.write_text(Template(style["source"]).substitute(numbers=f"{folder.name}_{number}"))
        submissions.append(Submission(source, style["verdict"]))
    return folder, submissions
