"""The source's dependencies point one way."""

import os
import re
from itertools import pairwise
from pathlib import Path

from conftest import ROOT


def includes(*folders):
    """Pairs of a file and one of the project's that it includes, as paths from the top folder."""
    for path in sorted(path for folder in folders for path in (ROOT / folder).rglob("*.[ch]")):
        for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', path.read_text(), re.MULTILINE):
            if found := next((base / name for base in (path.parent, ROOT) if (base / name).is_file()), None):
                yield path.relative_to(ROOT), Path(os.path.relpath(found, ROOT))


def shortest_circle(uses):
    """As [a, b, a], or None. `uses` holds pairs (a, b) in which a uses b."""
    paths = [[a] for a in sorted({a for a, _ in uses})]
    reached = set()
    for path in paths:
        for a, b in uses:
            if a == path[-1] and (path[0], b) not in reached:
                if b == path[0]:
                    return [*path, b]
                reached.add((path[0], b))
                paths.append([*path, b])
    return None


def circles(pairs, unit):
    """For each circle among the units that files belong to, an include behind each of its steps.

    A circle is taken out once it is found, so that the longer ones which it causes do not hide it.
    """
    uses = {(unit(a), unit(b)): f"{a} includes {b}" for a, b in pairs if unit(a) != unit(b)}
    found = []
    while circle := shortest_circle(uses):
        found.append(", ".join(uses.pop(step) for step in pairwise(circle)))
    return found


def test_the_search_finds_short_and_long_circles():
    pairs = ["ab", "ba", "bc", "cd", "de", "ec", "ef", "ff"]
    assert circles(pairs, str) == ["a includes b, b includes a", "c includes d, d includes e, e includes c"]


def test_no_folders_use_each_other():
    pairs = list(includes("app", "solver"))
    assert (Path("app/main.c"), Path("app/commands/commands.h")) in pairs
    found = circles(pairs, lambda path: path.parent)
    assert not found, "\n".join(found)


def test_the_solver_knows_nothing_of_the_app():
    assert [pair for pair in includes("solver", "kernels") if pair[1].parts[0] == "app"] == []


def test_no_modules_of_app_case_use_each_other():
    # case.c has two headers.
    assert circles(includes("app/case"), lambda path: str(path.with_suffix("")).replace("document", "case")) == []


def test_each_stage_of_a_setup_uses_only_earlier_ones():
    folder = ROOT / "app" / "setup"
    _, *parts = re.split(r"^/\* (\w+\.c)\b", (folder / "stages.h").read_text(), flags=re.MULTILINE)
    stages = dict(zip(parts[::2], parts[1::2], strict=True))
    assert "setup.c" in stages
    later = set()
    for name, declarations in reversed(stages.items()):
        assert set(re.findall(r"(\w+)\(", (folder / name).read_text())) & later == set(), name
        later |= set(re.findall(r"^\w[^(\n]*?(\w+)\(", declarations, re.MULTILINE))
