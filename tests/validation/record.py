"""What is kept of each run, and the JSON files that hold it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from measures import Curve, Figure
from rows import ROWS, Row


@dataclass
class Record:
    device: str
    version: str
    figures: list[Figure]
    curves: list[Curve]

    def misses(self, row: Row) -> list[bool]:
        return [not abs(figure.error) <= limit for figure, limit in zip(self.figures, row.tolerances, strict=True)]


def load(path: Path) -> dict[str, Record]:
    return {
        name: Record(
            entry["device"],
            entry["version"],
            [Figure(**figure) for figure in entry["figures"]],
            [Curve(**curve) for curve in entry["curves"]],
        )
        for name, entry in json.loads(path.read_text(encoding="utf-8")).items()
    }


def save(path: Path, records: dict[str, Record]) -> None:
    """One row a line, in the order of the table, so that a rerun shows as a short difference."""
    lines = [f'"{row.name}": {json.dumps(asdict(records[row.name]))}' for row in ROWS if row.name in records]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
