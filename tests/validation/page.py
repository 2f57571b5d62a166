"""Writes validation.md and its plots."""

import textwrap
from pathlib import Path

import matplotlib.figure
from record import Record
from rows import GROUPS, ROWS, Group

INTRODUCTION = """\
# Validation

lbmsim against exact solutions and published benchmarks. Each row is an ordinary run of the program, with default
settings but for those it names. Errors and tolerances are in percent. The published numbers, with their sources, are in
[data/reference](../data/reference).

"""

RERUNNING = """\
## Running it again

This page is written by `tests/validation/validate.py`, which needs numpy and matplotlib:

```text
python3 tests/validation/validate.py build/lbmsim                     # every row, then this page
python3 tests/validation/validate.py build/lbmsim --rows 'cavity-*' --jobs 4 --device 1 --json cavity.json
python3 tests/validation/validate.py --draw cavity.json               # this page, with those figures
```

It exits with 1 if a run fails or a figure misses its tolerance. The whole table wants a GPU; `--rows small` picks the
rows that the tests run on a CPU. The tests also check conservation, symmetry, second-order convergence, pulsating flow
and conduction, in `tests/cli/test_physics.py` and `tests/cli/test_heat_physics.py`.
"""


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.5g}"


def table(group: Group, records: dict[str, Record]) -> str:
    lines = ["| Case | Quantity | lbmsim | Reference | Error | Tolerance |", "|---|---|--:|--:|--:|--:|"]
    for row in group.rows:
        if not (record := records.get(row.name)):
            lines.append(f"| {row.label} | not run | | | | |")
            continue
        for i, (figure, missed) in enumerate(zip(record.figures, record.misses(row), strict=True)):
            error = f"**{figure.error:.3f} (missed)**" if missed else f"{figure.error:.3f}"
            cells = ["" if i else row.label, figure.name, number(figure.value), number(figure.reference), error]
            lines.append(f"| {' | '.join(cells)} | {row.tolerances[i]:g} |")
    return "\n".join(lines)


def plot(group: Group, records: dict[str, Record], path: Path) -> bool:
    """A panel for each kind of curve in the group; false if there is none."""
    curves = [(row.label, curve) for row in group.rows if row.name in records for curve in records[row.name].curves]
    kinds = list(dict.fromkeys((curve.x_label, curve.y_label) for _, curve in curves))
    if not kinds:
        return False
    figure = matplotlib.figure.Figure(figsize=(4.2 * len(kinds), 3), layout="constrained")
    for index, kind in enumerate(kinds):
        axes = figure.add_subplot(1, len(kinds), index + 1, xlabel=kind[0], ylabel=kind[1])
        chosen = [(label, curve) for label, curve in curves if (curve.x_label, curve.y_label) == kind]
        for label, curve in chosen:
            axes.plot(*curve.measured, linewidth=1, label=label)
        for i, (_, curve) in enumerate(chosen):
            axes.plot(*curve.reference, "k.", markersize=4, label=None if i else "reference")
        axes.grid(alpha=0.3)
    figure.axes[0].legend(fontsize=7)
    figure.savefig(path, dpi=90, metadata={"Software": None})
    return True


def verdict(records: dict[str, Record]) -> str:
    misses = [missed for row in ROWS if row.name in records for missed in records[row.name].misses(row)]
    machines = " and ".join(sorted({f"version {record.version} on {record.device}" for record in records.values()}))
    return (
        f"{misses.count(False)} of {len(misses)} figures are within their tolerance. They were measured by {machines}."
    )


def write(docs: Path, records: dict[str, Record]) -> None:
    parts = [INTRODUCTION + textwrap.fill(verdict(records), 120)]
    for group in GROUPS:
        parts += [f"## {group.title}", textwrap.fill(group.text, 120), table(group, records)]
        if plot(group, records, docs / "validation" / f"{group.name}.png"):
            parts.append(f"![{group.title}](validation/{group.name}.png)")
    (docs / "validation.md").write_text("\n\n".join([*parts, RERUNNING]), encoding="utf-8")
