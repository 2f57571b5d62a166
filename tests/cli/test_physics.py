"""Exact solutions, symmetries and balances that the flow must respect."""

from pathlib import Path

import numpy as np
import pytest

CASES = Path(__file__).parents[1] / "validation" / "cases"

VORTICES = """
[domain]
size = 2 * pi, 2 * pi
cells = 32
periodic = x, y
[fluid]
viscosity = 0.1
[lattice]
tau = 0.6
[initial]
velocity = sin(x) * cos(y), -cos(x) * sin(y)
pressure = (cos(2 * x) + cos(2 * y)) / 4
[run]
until = 5
[array]
fields = velocity
"""

# The cases with openings share this grid, and so their kernels.
CHANNEL = """
[domain]
size = 12, 1
cells = 384
[boundary.xmax]
type = outlet
"""


def field(folder, name):
    return np.load(folder / f"{name}.npy").squeeze()


def centres(count, size):
    return (np.arange(count) + 0.5) * size / count


def test_poiseuille_flow_converges_at_second_order(lbmsim):
    errors = []
    for cells in (16, 32):
        case = (CASES / "channel.ini").read_text()
        folder = lbmsim.run(case, f"domain.cells={cells // 2}", "lattice.collision=regularized", output=str(cells))
        y = centres(cells, 1)
        errors.append(np.abs(field(folder, "ux").T - 4 * y * (1 - y)).max())
    assert errors[1] < 0.0016
    assert np.log2(errors[0] / errors[1]) == pytest.approx(2, abs=0.15)


def test_a_channel_at_re_1000_settles_within_the_default_limit(lbmsim):
    case = (CASES / "channel.ini").read_text()
    summary = lbmsim.summary(lbmsim.run(case, "fluid.viscosity=0.001", "fluid.acceleration=0.008, 0"))
    assert summary["status"] == "steady"
    assert summary["results"]["bulk.ux"] == pytest.approx(2 / 3, rel=1.5e-3)


def test_decaying_vortices_converge_at_second_order(lbmsim):
    errors = []
    for cells in (32, 64):
        folder = lbmsim.run(VORTICES, f"domain.cells={cells}", output=str(cells))
        x, y = np.meshgrid(*2 * [centres(cells, 2 * np.pi)])
        decay = np.exp(-0.2 * lbmsim.summary(folder)["time"])
        exact = decay * np.stack([np.sin(x) * np.cos(y), -np.cos(x) * np.sin(y)], axis=-1)
        errors.append(np.linalg.norm(field(folder, "velocity") - exact) / np.linalg.norm(exact))
    assert errors[1] < 0.003
    assert np.log2(errors[0] / errors[1]) == pytest.approx(2, abs=0.15)


def test_vortices_between_slip_faces_equal_the_periodic_ones(lbmsim):
    periodic = field(lbmsim.run(VORTICES, output="periodic"), "velocity")
    faces = [f"boundary.{face}.type=slip" for face in ("xmin", "xmax", "ymin", "ymax")]
    mirrored = field(lbmsim.run(VORTICES, "domain.periodic=none", *faces), "velocity")
    assert np.abs(periodic).max() > 0.3
    np.testing.assert_allclose(mirrored, periodic, atol=1e-5)


def test_the_force_on_a_body_balances_the_force_on_the_fluid(lbmsim):
    case = (CASES / "cylinder-array.ini").read_text()
    lbmsim.run(case, "fluid.density=3", "fluid.acceleration=8, -6", "body.rod.center=0.1, 0.93")
    results = lbmsim.summary()["results"]
    assert results["porosity"] == pytest.approx(0.7, rel=0.005)
    assert results["rod.fx"] == pytest.approx(3 * 8 * results["porosity"], rel=1e-3)
    assert results["rod.fy"] == pytest.approx(3 * -6 * results["porosity"], rel=1e-3)
    assert abs(results["rod.torque"]) < 1e-3 * results["rod.fx"]
    assert results["mass"] == pytest.approx(1, abs=1e-5)


def test_a_centred_cylinder_has_no_lift_and_what_flows_in_flows_out(lbmsim):
    case = """
[fluid]
viscosity = 0.02
[boundary.xmin]
type = inlet
velocity = 1, 0
[body.rod]
shape = circle
center = 2, 0.5
radius = 0.2
"""
    lbmsim.run(CHANNEL + case)
    results = lbmsim.summary()["results"]
    assert results["rod.cd"] > 5
    assert abs(results["rod.cl"]) < 1e-4
    assert abs(results["rod.torque"]) < 1e-5
    assert results["xmin.flow_rate"] == pytest.approx(-1, rel=1e-3)
    assert results["xmax.flow_rate"] == pytest.approx(-results["xmin.flow_rate"], rel=1e-3)


def test_two_branches_share_the_flow_by_their_resistances(lbmsim):
    case = """
[fluid]
viscosity = 0.1
[boundary.xmin]
type = inlet
velocity = 6 * y * (1 - y), 0
[boundary.narrow]
face = xmax
max = 12, 0.375
type = outlet
[body.divider]
shape = box
min = 1, 0.375
max = 12, 0.4375
[probe.low]
at = 2, 0.1875
[probe.high]
at = 2, 0.71875
"""
    lbmsim.run(CHANNEL + case)
    results = lbmsim.summary()["results"]
    narrow, wide = results["narrow.flow_rate"], results["xmax.flow_rate"]
    assert narrow + wide == pytest.approx(1, rel=2e-3)
    # The entrances have a small resistance of their own, so the probes sit behind them.
    drops = results["low.pressure"] / results["high.pressure"]
    assert drops == pytest.approx(1, abs=0.03)
    assert narrow / wide == pytest.approx(drops * (0.375 / 0.5625) ** 3, rel=0.005)


def test_pulsating_flow_matches_womersley(lbmsim):
    case = """
[domain]
size = 2, 1
cells = 64
[fluid]
viscosity = 0.05
[boundary.xmin]
type = inlet
pressure = 0.2
modulation = sin(2 * pi * t)
[boundary.xmax]
type = outlet
[run]
until = 20
[history]
every = 1 / 32
[probe.core]
at = 1, 0.5
[probe.layer]
at = 1, 5.5 / 32
"""
    rows = lbmsim.table(lbmsim.run(case) / "history.csv")[-32:]
    time = np.array([float(row["time"]) for row in rows])
    omega = 2 * np.pi
    k = np.sqrt(1j * omega / 0.05)
    for probe, y in (("core", 0.5), ("layer", 5.5 / 32)):
        exact = (0.1 * np.exp(1j * omega * time) / (1j * omega) * (1 - np.cosh(k * (y - 0.5)) / np.cosh(k / 2))).imag
        np.testing.assert_allclose([float(row[f"{probe}.ux"]) for row in rows], exact, atol=0.005 * exact.max())
