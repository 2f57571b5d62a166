"""Right with no key set: gravity, creeping flow, round pipes, hidden instabilities and fast walls."""

import numpy as np
import pytest
from test_openings import CHANNEL, DRIVEN, FED, results

BOX = CHANNEL.replace("type = outlet", "type = wall")
ROD = "[body.rod]\nshape = circle\ncenter = 1.1, 0.47\nradius = 0.25\n"


@pytest.mark.parametrize("gravity", [(0, -9.81), (3, 4)])
def test_gravity_in_a_closed_box_only_adds_pressure_and_buoyancy(lbmsim, gravity):
    case = BOX + ROD + "[boundary.ymax]\nvelocity = 1, 0\n[probe.a]\nat = 0.3, 0.8\n[probe.b]\nat = 1.7, 0.1\n[array]\n"
    level = results(lbmsim, case, "fluid.density=1000", output="level")
    heavy = results(lbmsim, case, "fluid.density=1000", "fluid.acceleration={}, {}".format(*gravity))
    assert lbmsim.summary()["steps"] == lbmsim.summary("level")["steps"]
    assert [heavy[key] for key in ("a.ux", "a.uy", "kinetic_energy")] == [
        level[key] for key in ("a.ux", "a.uy", "kinetic_energy")
    ]
    rise = heavy["b.pressure"] - heavy["a.pressure"] - (level["b.pressure"] - level["a.pressure"])
    assert rise == pytest.approx(1000 * np.dot(gravity, (1.4, -0.7)), rel=1e-9)
    lift = [heavy[key] - level[key] for key in ("rod.fx", "rod.fy")]
    assert lift == pytest.approx(-1000 * np.pi / 16 * np.array(gravity), rel=0.025, abs=1)
    added = np.subtract(
        *(np.load(lbmsim.folder / folder / "pressure.npy").squeeze() for folder in ("results", "level"))
    )
    assert (added[0, 5] - added[0, 0], added[5, 0] - added[0, 0]) == pytest.approx(
        1000 * 5 / 16 * np.array(gravity), abs=0.01
    )
    assert abs(added.sum() / added.size) < 1


@pytest.mark.parametrize("outlet", ["0", "-9.81 * (y - 0.5)"], ids=["implied", "written out"])
def test_an_outlet_is_hydrostatic_about_its_middle(lbmsim, outlet):
    probes = "[probe.high]\nat = 1.9, 0.8\n[probe.low]\nat = 1.9, 0.2\n"
    found = results(lbmsim, FED + probes, "fluid.acceleration=0, -9.81", f"boundary.xmax.pressure={outlet}")
    assert (found["high.ux"], found["low.ux"]) == pytest.approx((0.96, 0.96), rel=0.01)
    assert (found["high.pressure"], found["low.pressure"]) == pytest.approx((0.12 - 2.943, 0.12 + 2.943), abs=0.002)
    assert found["xmax.pressure"] == pytest.approx(0, abs=1e-4)


def test_outlets_that_adjoin_open_onto_one_fluid_at_rest(lbmsim):
    case = CHANNEL + "[boundary.ymax]\ntype = outlet\n[run]\nuntil = 1\n"
    assert results(lbmsim, case, "fluid.acceleration=0, -9.81")["kinetic_energy"] < 1e-20


@pytest.mark.parametrize(
    ("rock", "permeability", "tolerance"),
    [("box\nmin = -1, 0\nmax = 9, 4", 2 / 3, 0.035), ("circle\ncenter = 3.7, 4.2\nradius = 2.472", 0.622, 0.1)],
    ids=["slit", "cylinders"],
)
def test_creeping_flow_does_not_depend_on_tau(lbmsim, rock, permeability, tolerance):
    case = f"[domain]\ncells = 8, 8\nperiodic = x, y\n[fluid]\nacceleration = 1e-6, 0\n[body.rock]\nshape = {rock}\n"
    found = [results(lbmsim, case, f"fluid.viscosity={nu}", output=str(nu))["permeability"] for nu in (0.02, 0.5, 2)]
    assert found == pytest.approx(3 * found[:1], rel=2e-4)
    assert found[0] == pytest.approx(permeability, rel=tolerance)


def test_creeping_flow_between_pressures_does_not_depend_on_tau(lbmsim):
    case = DRIVEN + "[body.walls]\nshape = box\nmin = -1, 0.17\nmax = 3, 0.72\ninvert = yes\n"
    slow = ["boundary.xmin.pressure=1e-3", "run.until=steady"]
    found = [
        results(lbmsim, case, *slow, f"lattice.tau={tau}", output=str(tau))["permeability"] for tau in (0.55, 1, 3)
    ]
    assert found == pytest.approx(3 * found[:1], rel=5e-4)
    assert found[0] == pytest.approx(0.55**3 / 12, rel=0.01)


@pytest.mark.parametrize(("axis", "collision"), [("x", "auto"), ("z", "bgk")])
def test_a_round_pipe_at_re_2000_has_no_flow_across_it(lbmsim, axis, collision):
    def vector(along, across):
        return ", ".join(along if name == axis else across for name in "xyz")

    square = " + ".join(f"{name}^2" for name in "xyz" if name != axis)
    case = f"""
        [domain]
        size = {vector("1 / 24", "26 / 24")}
        origin = {vector("0", "-13 / 24")}
        spacing = 1 / 24
        periodic = {axis}
        [fluid]
        viscosity = 1 / 2000
        acceleration = {vector("32 / 2000", "0")}
        [initial]
        velocity = {vector(f"2 * (1 - 4 * ({square}))", "0")}
        [body.pipe]
        shape = cylinder
        axis = {axis}
        center = 0, 0, 0
        radius = 0.5
        invert = yes
        [run]
        until = 100
        [array]
    """
    found = results(lbmsim, case, f"lattice.collision={collision}")
    assert found[f"bulk.u{axis}"] == pytest.approx(np.pi / 4 * (24 / 26) ** 2, rel=0.015)
    velocity = np.load(lbmsim.folder / "results/velocity.npy")
    assert np.abs(np.delete(velocity, "xyz".index(axis), axis=-1)).max() < 2e-3


@pytest.mark.parametrize(
    ("settings", "nusselt"),
    [
        ([], 2.65),
        (["heat.buoyancy=0, 0.25", "initial.temperature=1 - y"], 1.475),
        (["heat.buoyancy=0, 0.15"], 1),
    ],
    ids=["Ra 1e4", "Ra 2500 from conduction", "Ra 1500 is stable"],
)
def test_a_layer_heated_from_below_convects_if_it_should(lbmsim, settings, nusselt):
    """The Nusselt numbers are Clever and Busse's (1974), for rolls as wide as the layer is deep."""
    case = """
        [domain]
        size = 2, 1
        cells = 48
        periodic = x
        [fluid]
        viscosity = 0.01
        [heat]
        prandtl = 1
        buoyancy = 0, 1
        [boundary.ymin]
        temperature = 1
        [boundary.ymax]
        temperature = 0
    """
    assert results(lbmsim, case, *settings)["ymin.nusselt"] == pytest.approx(nusselt, rel=0.01)


def test_a_centred_cylinder_that_would_shed_is_not_steady(lbmsim):
    case = FED + "[body.rod]\nshape = circle\ncenter = 1, 0.5\nradius = 0.125\n"
    settings = ["domain.size=4, 1", "domain.cells=192", "fluid.viscosity=0.0028", "run.limit=100"]
    lbmsim.run(case, *settings, status=1)
    assert lbmsim.summary()["status"] == "not-steady"
    assert max(abs(float(row["rod.cl"])) for row in lbmsim.table("results/history.csv")[-100:]) > 0.05


@pytest.mark.parametrize(("modulation", "mean"), [("cos(2 * pi * 20 * t)", 0), ("1 + sin(2 * pi * 7 * t)", 1)])
def test_the_period_of_a_wall_is_resolved(lbmsim, modulation, mean):
    case = BOX + f"[boundary.ymax]\nvelocity = 1, 0\nmodulation = {modulation}\n[probe.a]\nat = 1, 1\n"
    found = results(lbmsim, case, "run.until=4", "average.from=2")
    assert (found["a.ux.mean"], found["a.ux.rms"]) == pytest.approx((mean, 0.7071), abs=0.003)


def test_a_shaken_wall_makes_the_layer_that_stokes_found(lbmsim):
    case = BOX + "[boundary.ymin]\nvelocity = 1, 0\nmodulation = sin(20 * t)\n[probe.a]\nat = 1, 7.5 / 64\n"
    settings = ["domain.size=1, 1", "domain.cells=64", "domain.periodic=x", "run.until=2 * pi", "average.from=pi"]
    found = results(lbmsim, case.replace("[boundary.xmax]\ntype = wall", ""), *settings)
    assert found["a.ux.rms"] == pytest.approx(np.exp(-7.5 / 64 * 10) / np.sqrt(2), rel=0.01)


@pytest.mark.parametrize("viscosity", [0.05, 0.5])
def test_a_turning_cylinder_close_to_a_cell_has_couettes_torque(lbmsim, viscosity):
    case = (
        f"[domain]\nsize = 4.4, 4.4\norigin = -2.2, -2.2\ncells = 64\n[fluid]\nviscosity = {viscosity}\n"
        "[body.rotor]\nshape = circle\ncenter = 0, 0\nradius = 1\nvelocity = -y, x\n"
        "[body.cup]\nshape = circle\ncenter = 0, 0\nradius = 2\ninvert = yes\n"
    )
    assert results(lbmsim, case)["rotor.torque"] == pytest.approx(-16 / 3 * np.pi * viscosity, rel=0.004)


def test_no_size_on_a_line_is_negative(lbmsim):
    lines = "[line.a]\nfrom = 0.5, 0\nto = 0.5, 1\n[line.b]\nfrom = 0, 0.001\nto = 1, 0.999\npoints = 400\n"
    lbmsim.run(lbmsim.cavity + lines, "run.until=4", "average.from=1")
    rows = lbmsim.table("results/line-a.csv") + lbmsim.table("results/line-b.csv")
    assert min(float(value) for row in rows for name, value in row.items() if name.startswith("rms_")) == 0
