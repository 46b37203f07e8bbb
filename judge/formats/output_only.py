"""Names the files that are submitted to an output-only problem, where its format does not."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from judge.languages.catalog import OUTPUTS_LANGUAGE
from judge.model.package import TestRecipe


def with_output_names(tests: Sequence[TestRecipe]) -> tuple[TestRecipe, ...]:
    """The test secret/7 takes 7.out. A sample, or a test that shares its name, keeps its folder: sample-7.out."""
    uses = Counter(_last_part(test).lower() for test in tests if not test.sample)

    def named(test: TestRecipe) -> TestRecipe:
        is_plain = not test.sample and uses[_last_part(test).lower()] == 1
        stem = _last_part(test) if is_plain else test.name.replace("/", "-")
        names = tuple(stem + suffix for suffix in OUTPUTS_LANGUAGE.extensions)
        return replace(test, setup=replace(test.setup, output_names=names))

    return tuple(map(named, tests))


def _last_part(test: TestRecipe) -> str:
    return test.name.rpartition("/")[2]
