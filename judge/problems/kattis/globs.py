"""The patterns of submissions.yaml: `*` within a name, and `{a,b}`."""


def matches(glob: str, path: str) -> bool:
    """Whether `glob` matches `path` or a parent of it. It tracks all positions at once, so it never backtracks."""
    positions = {0}
    braces: list[tuple[set[int], set[int]]] = []  # for each open brace: positions before it, and after its options
    for char in glob.rstrip("/"):
        if char == "{":
            braces.append((positions, set()))
        elif braces and char == ",":
            braces[-1][1].update(positions)
            positions = braces[-1][0]
        elif braces and char == "}":
            positions = positions | braces.pop()[1]
        elif char == "*":
            positions = {end for start in positions for end in range(start, f"{path}/".index("/", start) + 1)}
        elif not (braces and char == " "):
            positions = {each + 1 for each in positions if path.startswith(char, each)}
    return any(path[each : each + 1] in ("", "/") for each in positions)
