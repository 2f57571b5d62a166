"""Exact solutions and balances of the temperature."""

import numpy as np
import pytest

SLAB = """
[domain]
size = 2, 1
cells = 32
[fluid]
viscosity = 0.1
density = 2
[heat]
diffusivity = 0.1
specific_heat = 5
[boundary.xmax]
temperature = 293.15
[array]
fields = temperature
"""


def temperature(folder):
    return np.load(folder / "temperature.npy").squeeze()


@pytest.mark.parametrize("setting", ["temperature=294.15", "heat_flux=0.5"])
def test_conduction_between_walls_is_linear(lbmsim, setting):
    found = temperature(lbmsim.run(SLAB, f"boundary.xmin.{setting}"))
    x = (np.arange(32) + 0.5) / 16
    assert np.abs(found - (294.15 - x / 2)).max() < 1e-3
    results = lbmsim.summary()["results"]
    assert results["xmin.heat_rate"] == pytest.approx(0.5, rel=1e-3)
    assert results["xmax.heat_rate"] == pytest.approx(-0.5, rel=1e-3)


def test_conduction_between_cylinders_is_logarithmic(lbmsim):
    case = """
[domain]
size = 4.2, 4.2
cells = 63
origin = -2.1, -2.1
[fluid]
viscosity = 1
[heat]
diffusivity = 1
[body.inner]
shape = circle
center = 0, 0
radius = 1
temperature = 1
[body.outer]
shape = circle
center = 0, 0
radius = 2
invert = yes
temperature = 0
[array]
fields = temperature
"""
    found = temperature(lbmsim.run(case))
    radius = np.hypot(*np.meshgrid(*2 * [(np.arange(63) - 31) / 15]))
    fluid = (radius > 1.001) & (radius < 1.999)
    assert np.abs(found[fluid] - np.log2(2 / radius[fluid])).max() < 0.003
    results = lbmsim.summary()["results"]
    assert results["inner.heat_rate"] == pytest.approx(2 * np.pi / np.log(2), rel=0.003)
    assert results["outer.heat_rate"] == pytest.approx(-results["inner.heat_rate"], rel=0.005)
    assert results["inner.nusselt"] == pytest.approx(2 / np.log(2), rel=0.005)


def test_a_gaussian_is_carried_and_spreads(lbmsim):
    case = """
[domain]
size = 1, 1
cells = 96
periodic = x, y
[fluid]
viscosity = 0.01
[heat]
diffusivity = 0.002
[initial]
velocity = 0.8, 0.6
temperature = exp(-((x - 0.3)^2 + (y - 0.35)^2) / (2 * 0.06^2))
[run]
until = 0.5
[array]
fields = temperature
"""
    found = temperature(lbmsim.run(case))
    time = lbmsim.summary()["time"]
    x, y = np.meshgrid(*2 * [(np.arange(96) + 0.5) / 96])
    variance = 0.06**2 + 2 * 0.002 * time
    exact = 0.06**2 / variance * np.exp(-((x - 0.3 - 0.8 * time) ** 2 + (y - 0.35 - 0.6 * time) ** 2) / (2 * variance))
    assert np.abs(found - exact).max() < 0.01 * exact.max()


def test_the_heat_of_a_body_and_a_wall_leaves_by_the_outlet(lbmsim):
    case = """
[domain]
size = 4, 1
cells = 192
[fluid]
viscosity = 0.02
density = 1.2
[heat]
prandtl = 1
specific_heat = 1000
[boundary.xmin]
type = inlet
velocity = 6 * y * (1 - y), 0
temperature = 293.15
[boundary.xmax]
type = outlet
[boundary.ymin]
heat_flux = 200 * sin(pi * x / 4)^2
[body.rod]
shape = circle
center = 1, 0.47
radius = 0.2
temperature = 303.15
"""
    lbmsim.run(case)
    results = lbmsim.summary()["results"]
    supplied = results["rod.heat_rate"] + results["ymin.heat_rate"]
    assert results["ymin.heat_rate"] == pytest.approx(400, rel=1e-3)
    assert -results["xmax.heat_rate"] - results["xmin.heat_rate"] == pytest.approx(supplied, rel=0.005)
    assert 1.2 * 1000 * (results["xmax.temperature"] - 293.15) == pytest.approx(supplied, rel=0.005)
