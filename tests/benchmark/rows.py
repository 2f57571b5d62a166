"""What the benchmark runs, and what each row should reach."""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path

CASES = Path(__file__).resolve().parent / "cases"
EXAMPLES = CASES.parents[2] / "configs"


@dataclass(frozen=True)
class Run:
    """A case file with settings. `cells` sizes its number of steps, unless `steps` gives it."""

    case: Path
    cells: tuple[int, ...]
    settings: dict[str, str] = field(default_factory=dict)
    steps: int = 0

    def but(self, key: str, value: str) -> "Run":
        return replace(self, settings=self.settings | {key: value})


@dataclass(frozen=True)
class Peer:
    """lbmpy on a cavity of these cells."""

    cells: tuple[int, ...]


@dataclass(frozen=True)
class Roofline:
    """An ideal solver that moves this many bytes an update, at the bandwidth that `lbmsim bench` measures."""

    bytes: int


@dataclass(frozen=True)
class Goal:
    """A share of another run's speed."""

    share: float
    of: Run | Peer | Roofline
    label: str


@dataclass(frozen=True)
class Row:
    name: str
    run: Run
    mlups: tuple[float, float] | None = None  # to reach on an H100 and on an H200
    goals: tuple[Goal, ...] = ()


def box(*cells: int) -> Run:
    """A lid-driven cavity whose shortest side is 1."""
    size = ", ".join(f"{count} / {min(cells)}" for count in cells)
    case = CASES / ("square.ini" if len(cells) == 2 else "cube.ini")
    return Run(case, cells, {"domain.size": size, "domain.cells": str(cells[0])})


def cube(side: int) -> Run:
    return box(side, side, side)


def square(side: int) -> Run:
    return box(side, side)


def cubic(case: str, side: int) -> Run:
    return Run(CASES / case, (side,) * 3, {"domain.cells": str(side)})


def cylinder(*cells: int) -> Run:
    return Run(EXAMPLES / "cylinder.ini", cells, {"domain.cells": str(cells[0]), "vtk.fields": "none"})


def bgk(run: Run) -> Run:
    return run.but("lattice.collision", "bgk")


def on(schedule: str, run: Run) -> Run:
    return run.but("lattice.schedule", schedule)


def name_of(cells: tuple[int, ...]) -> str:
    return f"{cells[0]}^{len(cells)}" if len(set(cells)) == 1 else "x".join(map(str, cells))


def car(mesh: Path) -> list[Row]:
    run = Run(CASES / "car.ini", (800, 320, 180), {"body.car.file": str(mesh), "average.from": "0"})
    refined = replace(run, steps=400).but("domain.spacing", "40 mm").but("refine.car.levels", "2")
    return [Row("car", run, (45_000, 45_000)), Row("car-levels", refined, (35_000, 35_000))]


def gpu_targets() -> list[Row]:
    sweep = replace(square(256), steps=100_000).but("sweep.fluid.reynolds", "linspace(400, 1000, 64)")
    return [
        Row("512^3", cube(512), (53_000, 59_000)),
        Row("256^3", cube(256), (47_000, 50_000)),
        Row("64^3", cube(64), (28_000, 28_000)),
        Row("512^3-bgk", bgk(cube(512)), (33_000, 37_000)),
        Row("8192^2", square(8192), (190_000, 190_000)),
        Row("1024^2", square(1024), (100_000, 100_000)),
        Row("256^2", square(256), (27_000, 27_000)),
        Row("sweep", sweep, (110_000, 110_000)),
        Row("tunnel", Run(CASES / "tunnel.ini", (768, 384, 384)), (35_000, 47_000)),
    ]


def cpu_targets() -> list[Row]:
    rows = []
    for run, with_bgk, by_default in [
        (square(256), 1.1, 1),
        (square(4096), 2, 1.8),
        (cube(64), 1.6, 1.3),
        (cube(256), 2, 1.6),
    ]:
        name, peer = name_of(run.cells), Peer(run.cells)
        rows.append(Row(f"{name}-bgk", bgk(run), goals=(Goal(with_bgk, peer, "lbmpy"),)))
        rows.append(Row(name, run, goals=(Goal(by_default, peer, "lbmpy"),)))
    return rows


def untuned(name: str, run: Run, *goals: Goal) -> Row:
    """`auto` should never lose to `plain`."""
    return Row(name, run, goals=(*goals, Goal(1, on("plain", run), "plain")))


def odd_shapes() -> list[Row]:
    rows = []
    for cells in [(333, 217, 451), (2000, 100, 100), (40, 40, 4000), (5000, 300)]:
        even = box(*[round(math.prod(cells) ** (1 / len(cells)))] * len(cells))
        rows.append(untuned(name_of(cells), box(*cells), Goal(0.6, even, name_of(even.cells))))
    return [*rows, untuned("97^2", square(97))]


def options(side: int) -> list[Row]:
    """History and layout leave the physics as it is, so those rows are held against the default run too."""
    run = cube(side)
    usual = Goal(0.6, run, name_of(run.cells))
    return [
        untuned("double", run.but("lattice.precision", "double")),
        untuned("smagorinsky", run.but("lattice.smagorinsky", "0.12")),
        untuned("d3q27", run.but("lattice.stencil", "d3q27")),
        untuned("aos", run.but("lattice.layout", "aos"), usual),
        untuned("history", run.but("history.every", "10 steps"), usual),
        untuned("means", run.but("average.from", "0")),
    ]


def gpu_others() -> list[Row]:
    one_step = (17_602, 23_056)  # FluidX3D's published figures for FP32
    large = cube(512)
    double = large.but("lattice.precision", "double")
    return [
        Row("porous", cubic("pack.ini", 384), (30_000, 30_000)),
        *options(384),
        Row("plain", on("plain", large), one_step),
        Row("inplace", on("inplace", large), one_step),
        Row("fixed16", large.but("lattice.precision", "fixed16"), goals=(Goal(1, large, "single"),)),
        Row("double-march", on("march", double), goals=(Goal(1, Roofline(2 * 19 * 8 + 1), "roofline"),)),
        Row("heat", cubic("heated.ini", 384), (42_000, 42_000)),
        Row("scalar", cubic("dyed.ini", 384), (42_000, 42_000)),
        Row("stirred", cubic("stirred.ini", 384), (30_000, 30_000)),
        untuned("cylinder", cylinder(4400, 820)),
    ]


def cpu_others() -> list[Row]:
    empty = Goal(0.5, cube(192), "192^3")
    forced = Goal(0.6, cube(192).but("fluid.acceleration", "0.01, 0, 0"), "192^3 with a force")
    return [
        untuned("porous", cubic("pack.ini", 192), empty, forced),
        *options(192),
        Row("cylinder", cylinder(660, 123), goals=(Goal(0.75, box(660, 123), "empty"),)),
        Row("heat", cubic("heated.ini", 192), goals=(empty,)),
        Row("scalar", cubic("dyed.ini", 192), goals=(empty,)),
        untuned("stirred", cubic("stirred.ini", 192)),
    ]


def rows_for(is_cpu: bool) -> dict[str, list[Row]]:
    """The sets of rows, by name."""
    if is_cpu:
        return {"targets": cpu_targets(), "untuned": odd_shapes() + cpu_others()}
    return {"targets": gpu_targets(), "untuned": odd_shapes() + gpu_others()}
