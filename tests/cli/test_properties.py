"""What must hold for any case, on seeded random ones. LBMSIM_SEEDS asks for more of them."""

import os
import random
from dataclasses import dataclass, replace

import numpy as np
import pytest

SEEDS = range(int(os.environ.get("LBMSIM_SEEDS", "6")))


@dataclass(frozen=True)
class Case:
    """A unit square or cube, so that turned cases share kernels. Its own axis a lies along the box's axis turn[a]."""

    seed: int
    turn: tuple[int, ...]
    flipped: bool = False  # along its first axis
    metre: float = 1
    second: float = 1
    density: float = 1
    ambient: float = 0
    gravity: tuple[float, ...] = (0, 0, 0)

    def vector(self, values, scale):
        return ", ".join(f"({values[self.turn.index(a)]}) * {scale!r}" for a in range(len(self.turn)))

    def point(self, values):
        return self.vector([1 - values[0] if self.flipped else values[0], *values[1:]], self.metre)

    def face(self, axis, high):
        return "xyz"[self.turn[axis]] + ("max" if high != (self.flipped and axis == 0) else "min")

    def port(self, name, axis, high, low_corner, high_corner, keys):
        """Corners lie on borders of cells, and the stated pressure is that of fluid at rest at the port's middle."""
        ends = [
            [float(high) if a == axis else corner[a] for a in range(len(self.turn))]
            for corner in (low_corner, high_corner)
        ]
        if self.flipped:
            ends[0][0], ends[1][0] = ends[1][0], ends[0][0]
        text = f"[boundary.{name}]\nface = {self.face(axis, high)}\n"
        text += f"min = {self.point(ends[0])}\nmax = {self.point(ends[1])}\n"
        if isinstance(keys, str):
            return text + keys
        kind, pressure = keys
        return (
            text
            + f"type = {kind}\npressure = {pressure * self.pressure_unit + self.at_rest(np.mean(ends, axis=0))!r}\n"
        )

    @property
    def pressure_unit(self):
        return self.density * (self.metre / self.second) ** 2

    def at_rest(self, point):
        return float(self.ambient + self.pressure_unit * np.dot(self.gravity[: len(point)], point))

    def text(self):
        draw, count = random.Random(self.seed), len(self.turn)
        cells = 32 if count == 2 else 16
        sign, speed = -1 if self.flipped else 1, self.metre / self.second
        viscosity = draw.choice([1, 0.1, 0.03])
        text = f"[domain]\nsize = {self.vector([1] * count, self.metre)}\ncells = {cells}\n"
        text += f"[fluid]\nviscosity = {viscosity * self.metre * speed!r}\ndensity = {self.density}\n"
        text += f"acceleration = {self.vector([sign * self.gravity[0], *self.gravity[1:]], speed / self.second)}\n"

        def corners(first):
            lows = [first] + [draw.randint(0, 3) / 8 for _ in range(count - 1)]
            return lows, [low + draw.randint(2, 4) / 8 for low in lows]

        velocity = self.vector([sign * draw.uniform(0.3, 1), draw.uniform(-0.2, 0.2), 0], speed)
        inlet = draw.choice([f"type = inlet\nvelocity = {velocity}\n", ("inlet", 20 * viscosity)])
        text += self.port("in", 0, False, *corners(0), inlet)
        text += self.port("out", 0, True, *corners(0), ("outlet", 0))
        if draw.random() < 0.5:
            text += self.port("side", 1, True, *corners(0.25), ("outlet", draw.uniform(0, viscosity)))
        for name in "ab":
            centre = [draw.uniform(0.35, 0.65) for _ in range(count)]
            text += f"[body.{name}]\nshape = {'circle' if count == 2 else 'sphere'}\ncenter = {self.point(centre)}\n"
            text += f"radius = {draw.uniform(0.09, 0.16) * self.metre!r}\npivot = {self.point([0.5] * count)}\n"
        text += f"[probe.p]\nat = {self.point([0.1] + [0.3] * (count - 1))}\n"
        return text + "[run]\ntolerance = 2e-6\n[vtk]\nfields = none\n"

    def run(self, lbmsim, name):
        """The results, on the case's own axes and in its own units."""
        found, count = lbmsim.summary(lbmsim.run(self.text(), output=name))["results"], len(self.turn)
        speed = self.metre / self.second
        flows = [
            found.get(f"{port}.flow_rate", 0) / speed / self.metre ** (count - 1) for port in ("in", "out", "side")
        ]
        velocity = [found[f"p.u{'xyz'[a]}"] / speed for a in self.turn]
        velocity[0] *= -1 if self.flipped else 1
        pressure = (found["p.pressure"] - self.at_rest([0.1] + [0.3] * (count - 1))) / self.pressure_unit
        return np.array(flows), np.array(velocity), pressure


@pytest.mark.parametrize("seed", SEEDS)
def test_flow_is_conserved_whatever_the_axes_the_units_and_the_weight(lbmsim, seed):
    draw, count = random.Random(-seed), 3 if seed % 3 == 2 else 2
    case = Case(seed, tuple(range(count)))
    flows, velocity, pressure = case.run(lbmsim, "plain")
    assert abs(flows.sum()) < 1e-3 * -flows[0]
    others = {
        "turned": replace(
            case,
            turn=(1, 0) if count == 2 else draw.choice([(1, 2, 0), (2, 0, 1), (2, 1, 0)]),
            flipped=draw.random() < 0.5,
        ),
        "scaled": replace(
            case, metre=10 ** draw.uniform(-5, 2), second=10 ** draw.uniform(-3, 3), density=10 ** draw.uniform(0, 4)
        ),
        "absolute": replace(case, ambient=101325),
        "heavy": replace(case, gravity=tuple(draw.uniform(-100, 100) for _ in range(3))),
    }
    for name, other in others.items():
        found = other.run(lbmsim, name)
        np.testing.assert_allclose(found[0], flows, atol=2e-4 * -flows[0], err_msg=name)
        np.testing.assert_allclose(found[1], velocity, atol=1e-3 * -flows[0], err_msg=name)
        assert found[2] == pytest.approx(pressure, rel=1e-3, abs=1e-3 * flows[0] ** 2), name
