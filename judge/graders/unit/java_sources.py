"""Finds which of a submission's Java files its tests need, and what the tests found missing in them. Pure."""

import re
from collections.abc import Collection

from judge.languages.comments import without_comments, without_comments_and_literals
from judge.model.problem import Files

_MAX_SIGNATURES = 8
_NOT_FOUND = r"symbol: +(method|variable|class) (\S+)\n +location: (?:class|interface|variable \S+ of type) ([\w.$]+)"
_OTHER_TYPES = r"(method|constructor) (\S+) in \w+ ([\w.$]+)\S* cannot be applied to given types;(?s:.*?)found: +(.+)"
_NONE_SUITS = r"no suitable (method|constructor) found for (\w+)\((.*)\)\n(?s:.*?)\1 ([\w$]+)\S*?\.\2\("
_NOT_VISIBLE = r"error: (\S+) has (?:private|protected) access in ([\w.$]+)"
_MISMATCH = r"error: incompatible types: (\S+ cannot be converted to \S+)\n(.*)\n( *\^)"
_NO_CONSTRUCTOR = r"error: cannot infer type arguments for (\w+)"
_NOT_STATIC = r"non-static (method|variable) (\S+) cannot be referenced from a static context"


def words_in(files: Files) -> set[str]:
    """Those in strings too, since a class may be loaded by its name."""
    code = b"\n".join(without_comments(content) for name, content in files if name.endswith(".java"))
    return set(re.findall(r"[\w$]+", code.decode(errors="replace")))


def types_in(files: Files) -> set[str]:
    code = b"\n".join(without_comments_and_literals(content) for name, content in files if name.endswith(".java"))
    return set(re.findall(r"(?<![\w.$])(?:class|interface|enum|record)\s+([\w$]+)", code.decode(errors="replace")))


def needed_files(files: Files, classes: Collection[str]) -> Files:
    """Without the Java files that `classes` do not lead to. All of them if none has one of those classes."""
    unused = {file: types_in((file,)) for file in files if file[0].endswith(".java")}
    count, wanted = len(unused), set(classes)
    while found := tuple(file for file, types in unused.items() if types & wanted):
        wanted |= words_in(found)
        unused = {file: types for file, types in unused.items() if file not in found}
    return files if len(unused) == count else tuple(file for file in files if file not in unused)


def missing_signatures(message: str, classes: Collection[str]) -> str:
    """What javac's message says that `classes` lack. It quotes no line of a test, so a student may see it."""
    found: list[tuple[str, str, str]] = re.findall(_NOT_FOUND, message)
    for kind, name, owner, given in re.findall(_OTHER_TYPES, message):
        found.append((kind, f"{name}({given.replace('no arguments', '')})", owner))
    for kind, name, given, owner in re.findall(_NONE_SUITS, message):
        found.append((kind, f"{name}({given.replace('no arguments', '')})", owner))
    found += [("access to", name, owner) for name, owner in re.findall(_NOT_VISIBLE, message)]
    found += [("another", "constructor", owner) for owner in re.findall(_NO_CONSTRUCTOR, message)]
    needs = []
    for kind, name, owner in found:
        if owner.rpartition(".")[2] in classes:
            needs.append(f"{kind} {name} in {owner}")
        elif name in classes:
            needs.append(f"class {name}")
    needs += [f"{kind} {name} to be static" for kind, name in re.findall(_NOT_STATIC, message)]
    for types, line, caret in re.findall(_MISMATCH, message):
        before = without_comments_and_literals(line[: len(caret)].encode()).decode()
        for method in re.findall(r"([\w$]+)\(", before)[-1:]:
            needs.append(f"other types in {method}(), as {types}")
    return f"the tests need {'; '.join(list(dict.fromkeys(needs))[:_MAX_SIGNATURES])}" if needs else ""
