"""Inlets by flow rate, outlets with a resistance, and openings on the ends of meshes."""

import math
import re

import pytest
from conftest import HAS_MPI
from meshes import circle, duct, rectangle, stl, unit

# Water at Re 20 in a pipe of 1 mm. Cases that keep to one box share their kernels.
PIPE = """\
[domain]
size = 3.5, 3, 2.5 mm
origin = -0.6, -0.6, -0.6 mm
spacing = 1/16 mm
[fluid]
material = water
[body.pipe]
shape = mesh
file = pipe.stl
scale = 1 mm
invert = yes
[boundary.in]
type = inlet
body = pipe
near = 0, 0, 0
flow_rate = 1 mL/min
[boundary.out]
type = outlet
body = pipe
near = 2, 1.5, 1 mm
[run]
tolerance = 2e-3
[vtk]
fields = none
"""
VISCOSITY = 1.002e-3

# Two outlets, and an inlet between them.
FORK = """\
[domain]
size = 3, 1
cells = 48
[fluid]
viscosity = 0.1
[boundary.feed]
type = inlet
face = ymin
min = 1
max = 2
flow_rate = 0.5
[boundary.xmin]
type = outlet
resistance = 30
[boundary.xmax]
type = outlet
resistance = 90
pressure = 1
[lattice]
schedule = plain
"""


@pytest.mark.parametrize(("direction", "capped", "factor"), [((1, 0.6, 0.3), False, 1), ((1, 1, 0.7), True, 4)])
def test_a_slanted_pipe_has_the_pressure_drop_of_hagen_and_poiseuille(lbmsim, direction, capped, factor):
    lbmsim.write("pipe.stl", stl(duct(direction, 2.6, circle(1), capped)))
    lbmsim.run(PIPE, f"boundary.in.flow_rate={factor} mL/min")
    results, flow = lbmsim.summary()["results"], factor * 1e-6 / 60
    assert results["in.flow_rate"] == pytest.approx(-flow, rel=1e-5)
    assert results["out.flow_rate"] == pytest.approx(flow, rel=2e-3)
    assert results["pressure_drop"] == pytest.approx(128 * VISCOSITY * 2.6e-3 * flow / math.pi / 1e-12, rel=0.04)


def test_check_lists_ends_and_says_which_is_meant(lbmsim):
    lbmsim.write("pipe.stl", stl(duct((1, 0.6, 0.3), 2.6, circle(1), oblique=0.4)))
    lbmsim.write("case.ini", PIPE)
    listed = re.findall(r"of pipe, near = (.*): (\S+) across .*, (\w+)", lbmsim("check", "case.ini").stdout)
    assert {name: float(across) for _, across, name in listed} == pytest.approx({"in": 1e-3, "out": 1e-3}, rel=2e-3)
    far = next(place for place, _, name in listed if name == "out")
    assert [float(number) for number in far.split(",")] == pytest.approx(2.6e-3 * unit((1, 0.6, 0.3)), abs=2e-6)
    for setting, cause in [
        ("boundary.out.near=0, 0, 0.1 mm", "same end as [boundary.in]"),
        ("boundary.out.near=", "ends are near (0, 0, 0)"),
        ("boundary.out.body=pip", 'did you mean "pipe"'),
        ("body.pipe.invert=no", "invert = yes"),
        ("boundary.in.flow_rate=1 mm2/s", "in 3D it takes m3/s"),
    ]:
        assert cause in lbmsim("check", "case.ini", "-s", setting, status=2).stderr


def test_resistances_split_the_flow(lbmsim):
    lbmsim.run(FORK)
    results = lbmsim.summary()["results"]
    left, right = results["xmin.flow_rate"], results["xmax.flow_rate"]
    assert left + right == pytest.approx(0.5, rel=1e-4)
    assert results["xmin.pressure"] == pytest.approx(30 * left, rel=1e-4)
    assert results["xmax.pressure"] == pytest.approx(1 + 90 * right, rel=1e-4)
    arm = 12 * 0.1 * 1.25  # the resistance of each half of the channel, by Poiseuille
    assert left == pytest.approx((1 + (90 + arm) * 0.5) / (120 + 2 * arm), rel=0.01)


def test_slanted_openings_run_alike_on_blocks_and_ranks_and_after_a_resume(lbmsim):
    lbmsim.write("pipe.stl", stl(duct((1, 0.6, 0), 2.6, rectangle(1, 1))))
    lbmsim.write("pulse.csv", "t (ms);q (mm2/s)\n0;0\n40;10,5\n900;12\n")
    flat = re.sub(r"(= .*, .*), \S+?( mm)?$", r"\1 mm", PIPE, flags=re.MULTILINE)
    settings = ['boundary.in.flow_rate=table("pulse.csv", t)', "boundary.out.resistance=1e5", "lattice.schedule=plain"]
    lbmsim.run(flat, *settings, "run.until=600 steps", output="whole")
    whole = lbmsim.summary("whole")["results"]
    assert whole["out.pressure"] == pytest.approx(1e5 * whole["out.flow_rate"], rel=1e-3)
    assert whole["out.flow_rate"] > 0

    ranks = 2 if HAS_MPI else 1
    lbmsim.run(flat, *settings, "run.until=250 steps", "checkpoint.final=yes", "lattice.blocks=2", ranks=ranks)
    lbmsim("results/case.ini", "-o", "results", "--resume", "-s", "run.until=600 steps", "-s", "lattice.blocks=")
    for name in ("kinetic_energy", "in.pressure", "out.flow_rate", "pipe.fx"):
        assert lbmsim.summary()["results"][name] == pytest.approx(whole[name], rel=1e-4)
