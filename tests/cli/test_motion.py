"""Bodies that move: what they do to the fluid, what it does to them, and that they work with everything else."""

import math

import numpy as np
import pytest
from conftest import HAS_MPI
from PIL import Image

# All cases keep to this box, so they share their compiled kernels where they can.
BOX = """\
[domain]
size = 64, 64 mm
origin = -32, -32 mm
spacing = 1 mm
[fluid]
viscosity = 1e-4
density = 1000
"""
PADDLE = (
    BOX
    + """\
[body.paddle]
shape = box
min = -20, -0.1 mm
max = 20, 0.1 mm
spin = 120 rpm
[run]
until = 0.5
"""
)
GRAIN = (
    BOX
    + """\
acceleration = 0, -9.81
[body.grain]
shape = circle
center = 0, 15 mm
radius = 6 mm
free = yes
density = 2000
[run]
until = 0.8
"""
)
DYE = "scalar.dye.diffusivity=1e-6", "initial.dye=y > 10 mm", "array.fields=dye, solid"


def columns(lbmsim, *names, folder="results"):
    rows = lbmsim.table(f"{folder}/history.csv")
    return [np.array([float(row[name]) for row in rows]) for name in names]


def test_a_paddle_shows_where_it_is_and_its_power_is_its_torque_times_its_spin(lbmsim):
    folder = lbmsim.run(
        PADDLE, "run.until=0.125", "array.fields=solid", "surface.paddle.fields=pressure", "image.speed.field=speed"
    )
    results = lbmsim.summary()["results"]
    assert lbmsim.summary()["lattice"]["dt"] == pytest.approx(0.1 * 1e-3 / (4 * math.pi * 0.02), rel=0.05)
    assert results["paddle.power"] == pytest.approx(-results["paddle.torque"] * 4 * math.pi)
    assert results["paddle.power"] > 0
    rows, across = np.nonzero(np.load(folder / "solid.npy").squeeze())
    assert set(across) == {31, 32}
    assert np.ptp(rows) in (39, 41)
    x, y, pressure = (
        np.array([float(row[key]) for row in lbmsim.table("results/surface-paddle.csv")])
        for key in "x y pressure".split()
    )
    assert np.abs(x).max() < 1e-3 < 0.019 < np.abs(y).max()
    assert pressure[(x < 0) & (y > 0.01)].mean() > pressure[(x > 0) & (y > 0.01)].mean()
    rows, across = np.nonzero((np.array(Image.open(folder / "speed.png").convert("RGB")) == 0xB4).all(axis=2))
    assert np.ptp(rows) > 10 * np.percentile(np.abs(across - np.median(across)), 90)


def test_a_thin_plate_is_a_tight_piston(lbmsim):
    """It reaches into both walls, and pushes fluid from one outlet to the other against its dynamic pressure."""
    settings = "body.paddle.spin=0", "body.paddle.min=-40, -10.1 mm", "body.paddle.max=40, -9.9 mm"
    ports = "boundary.ymin.type=outlet", "boundary.ymax.type=outlet", "boundary.ymax.pressure=0.4", "run.until=1.6"
    lbmsim.run(PADDLE, *settings, *ports, "body.paddle.displacement=0, 0.02 * (t - 0.2 * tanh(t / 0.2))")
    results = lbmsim.summary()["results"]
    assert results["bulk.uy"] == pytest.approx(0.02, rel=0.01)
    assert results["paddle.fy"] < -0.4 * 0.064
    assert results["paddle.y"] == pytest.approx(-0.01 + 0.028, abs=1e-4)


def test_a_piston_that_comes_out_of_a_wall_feels_only_the_fluid(lbmsim):
    """Between slip faces, that is nothing once it has its speed."""
    settings = "body.paddle.spin=0", "body.paddle.min=-40, -80 mm", "body.paddle.max=40, -25 mm", "run.until=2"
    faces = "boundary.xmin.type=slip", "boundary.xmax.type=slip", "boundary.ymax.type=outlet"
    lbmsim.run(PADDLE, *settings, *faces, "body.paddle.displacement=0, 0.01 * (t - 0.3 * tanh(t / 0.3))")
    results = lbmsim.summary()["results"]
    assert results["ymax.flow_rate"] == pytest.approx(0.01 * 0.064, rel=0.01)
    assert abs(results["paddle.fy"]) < 0.1 * 1000 * 0.01**2 * 0.064


def test_a_round_body_that_spins_keeps_its_curved_wall(lbmsim):
    wheel = BOX + "[body.wheel]\nshape = circle\ncenter = 5, 0 mm\nradius = 12 mm\n"
    lbmsim.run(wheel, "body.wheel.spin=3")
    lbmsim.run(wheel, "body.wheel.velocity=-3 * y, 3 * (x - 5 mm)", output="sliding")
    spun, slid = lbmsim.summary()["results"], lbmsim.summary("sliding")["results"]
    assert spun["wheel.torque"] == pytest.approx(slid["wheel.torque"], rel=1e-4)
    assert spun["wheel.power"] == pytest.approx(-3 * spun["wheel.torque"])
    lbmsim.write("case.ini", wheel + "spin = 3\npivot = 0, 0\n")
    assert "wheel: wall, moves" in lbmsim("check", "case.ini").stdout


@pytest.mark.parametrize("density", [2000, 50])
def test_a_free_body_starts_with_its_added_mass_and_stops_at_the_wall(lbmsim, density):
    lbmsim.run(GRAIN, f"body.grain.density={density}", "body.grain.center=0, 0", "fluid.viscosity=2e-5")
    time, y, uy, fy = columns(lbmsim, "time", "grain.y", "grain.uy", "grain.fy")
    # The box adds 8% to the added mass, and the boundary layer about as much again as Stokes' formula says.
    added = 1000 * (1.08 + 8 * math.sqrt(2e-5 * 0.02 / math.pi) / 0.006)
    assert np.interp(0.02, time, uy) == pytest.approx(9.81 * 0.02 * (1000 - density) / (density + added), rel=0.15)
    assert np.abs(y).max() < 0.0262
    assert abs(y[-1]) > 0.025
    assert abs(uy[-1]) < 0.01 * np.abs(uy).max()
    assert fy[-1] == pytest.approx(1000 * 9.81 * math.pi * 0.006**2, rel=0.1)


def test_free_bodies_come_to_rest_on_each_other(lbmsim):
    upper = "[body.upper]\nshape = box\nmin = -12, 0 mm\nmax = 12, 8 mm\nfree = yes\nmaterial = glass\n"
    lower = "[body.grain]\nshape = box\nmin = -8, -20 mm\nmax = 8, -12 mm\nfree = yes\ndensity = 2000\n"
    lbmsim.run(BOX + "acceleration = 0, -9.81\n[run]\nuntil = 1\n" + lower + upper)
    results = lbmsim.summary()["results"]
    assert results["grain.y"] == pytest.approx(-0.028 + 0.0004, abs=4e-4)
    assert results["upper.y"] - results["grain.y"] == pytest.approx(0.008 + 0.0004, abs=4e-4)


def test_a_body_passes_a_periodic_face_unchanged(lbmsim):
    case = PADDLE.replace("[fluid]", "periodic = x\n[fluid]").replace("20,", "8,")
    for start in (0, 32):
        lbmsim.run(case, f"body.paddle.displacement={start} mm + 0.1 * t, 0", output=f"from-{start}")
    first, second = (columns(lbmsim, "paddle.fx", "paddle.torque", folder=f"from-{start}") for start in (0, 32))
    for ours, theirs in zip(first, second, strict=True):
        assert np.abs(ours - theirs).max() < 1e-3 * np.abs(ours).max()
    assert lbmsim.summary("from-32")["results"]["paddle.x"] == pytest.approx(0.082, abs=1e-4)


def test_a_closed_box_keeps_its_fluid_and_its_dye(lbmsim):
    folder = lbmsim.run(PADDLE, *DYE, "run.until=3.1")
    dye = np.load(folder / "dye.npy")[np.load(folder / "solid.npy") == 0]
    assert dye.sum(dtype=float) == pytest.approx(22 * 64, rel=0.002)
    assert -1e-6 < dye.min() < dye.max() < 1 + 1e-6
    assert ((dye > 0.1) & (dye < 0.9)).mean() > 0.2
    assert lbmsim.summary()["results"]["mass"] == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("case", [PADDLE, GRAIN])
def test_a_run_resumes_exactly(lbmsim, case):
    settings = DYE if case == PADDLE else ()
    lbmsim.run(case, *settings, "run.until=400 steps", output="whole")
    lbmsim.run(case, *settings, "run.until=150 steps", "checkpoint.final=yes")
    lbmsim("case.ini", "-o", "results", "--resume", "-s", "run.until=400 steps")
    assert (lbmsim.folder / "results/fields.vti").read_bytes() == (lbmsim.folder / "whole/fields.vti").read_bytes()


def test_a_sweep_gives_what_single_runs_do(lbmsim):
    lbmsim.run(GRAIN, "run.until=0.05", "sweep.body.grain.density=1500, 2000", output="sweep")
    lbmsim.run(GRAIN, "run.until=0.05")
    light, heavy = (float(row["grain.uy"]) for row in lbmsim.table("sweep/sweep.csv"))
    assert heavy == pytest.approx(lbmsim.summary()["results"]["grain.uy"], rel=1e-5)
    assert heavy < light < 0


def test_ranks_give_what_one_does(lbmsim):
    settings = "run.until=0.12", "body.grain.spin=20", "surface.grain.fields=pressure"
    lbmsim.run(GRAIN, *settings)
    lbmsim.run(GRAIN, *settings, "lattice.blocks=2", ranks=1 + HAS_MPI, output="split")
    alone, split = lbmsim.summary()["results"], lbmsim.summary("split")["results"]
    assert alone["grain.y"] < 0.004
    for name in ("grain.y", "grain.uy", "grain.spin", "grain.fy", "kinetic_energy"):
        assert split[name] == pytest.approx(alone[name], rel=1e-3)


@pytest.mark.long
def test_a_refined_region_follows_the_path(lbmsim):
    swing = "body.paddle.spin=0", "body.paddle.angle=20 * (1 - cos(10 * t))", "average.from=0.2"
    case = PADDLE.replace("20,", "6,").replace("0.1 mm", "1.5 mm")
    lbmsim.run(case, *swing, "domain.spacing=0.5 mm", output="fine")
    lbmsim.run(case, *swing, "refine.paddle.levels=1")
    fine, refined = lbmsim.summary("fine")["results"], lbmsim.summary()["results"]
    assert refined["paddle.power.mean"] == pytest.approx(fine["paddle.power.mean"], rel=0.02)
    assert refined["paddle.spin"] == pytest.approx(fine["paddle.spin"], rel=0.01)


@pytest.mark.parametrize(
    ("case", "settings", "message"),
    [
        (PADDLE, ["body.paddle.spin=2 Hz"], "Hz is a frequency"),
        (PADDLE, ["run.until=steady"], "run.until = steady"),
        (PADDLE, ["body.paddle.velocity=1, 0"], "stays put"),
        (PADDLE, ["body.paddle.wall=modelled"], "a modelled or rough wall"),
        (PADDLE, ["heat.prandtl=7", "body.paddle.temperature=30 degC"], "it is insulated"),
        (PADDLE, ["lattice.precision=fixed16"], "fixed16"),
        (PADDLE, ["body.paddle.displacement=sqrt(0.1 - t), 0"], "finite number"),
        (PADDLE, ["refine.a.min=0, 0", "refine.a.max=20, 20 mm", "refine.a.levels=1"], "side of a refined region"),
        (PADDLE, ["domain.periodic=y", "domain.size=64, 32 mm", "domain.origin=-32, -16 mm"], "meet itself"),
        (PADDLE, ["body.paddle.density=2000"], "needs free = yes"),
        (GRAIN.replace("density = 2000", ""), [], '"density", or its "material"'),
        (GRAIN, ["body.grain.displacement=t, 0"], "follows no formula"),
        (GRAIN, ["body.grain.center=0, 31 mm"], "wholly within"),
        (GRAIN, ["refine.grain.levels=1"], "[refine]"),
        (GRAIN, ["run.until=steady"], "never becomes steady"),
    ],
)
def test_what_cannot_work_is_refused_by_name(lbmsim, case, settings, message):
    lbmsim.write("case.ini", case)
    assert message in lbmsim("check", "case.ini", *(f"--set={setting}" for setting in settings), status=2).stderr
