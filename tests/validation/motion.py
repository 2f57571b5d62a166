"""Measures of the cases with bodies that move."""

import math
from pathlib import Path

import numpy as np
from measures import Curve, Figure, Measurement, compare, points, read_columns, results


def couette(folder: Path) -> Measurement:
    viscosity, inner, outer = 0.05, 0.5, 1
    exact = 4 * math.pi * viscosity * inner**2 * outer**2 / (outer**2 - inner**2)
    return Measurement([compare("torque", -results(folder)["inner.torque"], exact)])


def swinging(folder: Path) -> Measurement:
    """Morison's equation, fitted from the second period on."""
    time, force = read_columns(folder / "history.csv", "time", "cylinder.fx")
    time, force = time[time >= 5], force[time >= 5]
    rate = 2 * math.pi / 5
    speed = np.sin(rate * time)
    terms = np.column_stack([-speed * abs(speed) / 2, -math.pi / 4 * rate * np.cos(rate * time)])
    drag, added = np.linalg.lstsq(terms, force, rcond=None)[0]
    curve = Curve("time", "force", points(time, force), points(time[::4], (terms @ [2.09, 1.45])[::4]))
    return Measurement([compare("Cd", drag, 2.09), compare("added mass", added, 1.45)], [curve])


def towed(folder: Path, cells: int) -> Measurement:
    drags = []
    for point in sorted(folder.glob("point-*")):
        time, drag = read_columns(point / "history.csv", "time", "cylinder.cd")
        drags.append((time[time >= 42], drag[time >= 42]))
    (time, moved), (_, held) = drags
    crossing = round(1 / cells / (time[1] - time[0]))
    smooth = np.convolve(moved, np.ones(crossing) / crossing, "valid")
    noise = np.std(moved[crossing // 2 :][: len(smooth)] - smooth) / moved.mean()
    return Measurement([compare("Cd", moved.mean(), held.mean()), Figure("noise", 100 * float(noise))])


def settling(folder: Path, top_speed: float) -> Measurement:
    (speed,) = read_columns(folder / "history.csv", "sphere.uz")
    return Measurement([compare("top speed", -speed.min(), top_speed)])


def turbine(folder: Path) -> Measurement:
    return Measurement([compare("power number", results(folder)["turbine.power.mean"] / (998.2 * 3**3 * 0.1**5), 5)])


def tank(folder: Path) -> Measurement:
    found = results(folder)
    first, last = sorted(folder.glob("arrays/dye-*.npy"))[0], folder / "dye.npy"
    dye = [
        float(np.load(path)[np.load(path.with_name(path.name.replace("dye", "solid"))) == 0].sum(dtype=float))
        for path in (last, first)
    ]
    return Measurement(
        [
            *turbine(folder).figures,
            compare("water", found["mass"], 1),
            compare("dye, in cells", *dye),
            compare("torque on the tank", found["tank.torque.mean"], -found["turbine.torque.mean"]),
        ]
    )
