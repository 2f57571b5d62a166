"""The fields on walls, against exact flows and against the forces on bodies."""

import numpy as np
import pytest
from flows import files, note, pixels
from meshes import circle, duct, stl
from test_ends import PIPE as OPEN_PIPE
from test_ends import VISCOSITY
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

# A pipe 16 cells across that rises by `slope_y` and `slope_z` along x, and meets itself through the periodic faces.
PIPE = """\
[parameters]
slope_y = 0
slope_z = 0
norm = sqrt(1 + slope_y^2 + slope_z^2)
a = mod(y - slope_y * x + 0.2, 28) - 14
b = mod(z - slope_z * x + 0.3, 28) - 14
g = 1e-4
[domain]
cells = 28, 28, 28
periodic = x, y, z
[fluid]
viscosity = 0.15
acceleration = g / norm, g * slope_y / norm, g * slope_z / norm
[body.pipe]
shape = formula
inside = 8 - sqrt(a^2 + b^2 - ((a * slope_y + b * slope_z) / norm)^2)
[run]
until = 600 steps
[surface.pipe]
[array]
fields = wall_shear
[image.shear]
view = surface
field = wall_shear
bare = yes
width = 140
camera = 0, 0
colormap = turbo
[sweep]
mode = zip
slope_y = 0, 1, 1
slope_z = 0, 0, 1
"""

STREAM = """\
[domain]
size = 4, 3 m
cells = 96
origin = -1.5, -1.51
periodic = y
[fluid]
viscosity = 0.05
density = 3
[boundary.xmin]
type = inlet
velocity = 2, 0
[boundary.xmax]
type = outlet
pressure = 1 kPa
[lattice]
collision = regularized
[run]
until = 4
[surface.skin]
body = b
[body.b]
"""
CIRCLE = "shape = circle\ncenter = 0, 0\nradius = 0.4\n"

# Stokes' second problem, in which the wall's shear stress has the amplitude speed * sqrt(viscosity * frequency).
SHAKEN = """\
[domain]
size = 0.25, 4
cells = 4
periodic = x
[fluid]
viscosity = 0.5
[boundary.ymin]
velocity = 0.1, 0
modulation = sin(2 * pi * t)
[run]
until = 6
[history]
every = 0.02
[average]
from = 3
[surface.ymin]
fields = wall_shear, mean_wall_shear, rms_wall_shear, y_plus
[array]
fields = mean_wall_shear
"""

# A rod of radius 1 in a tube of radius 2, with fluid at rest between them.
ANNULUS = """\
[domain]
size = 4.4, 4.4
origin = -2.2, -2.21
cells = 44
[fluid]
viscosity = 1
density = 2
[heat]
conductivity = 3
specific_heat = 5
[body.tube]
shape = circle
center = 0, 0
radius = 2
invert = yes
temperature = 10
[surface.rod]
[body.rod]
shape = circle
center = 0, 0
radius = 1
"""


def read_table(path):
    return np.genfromtxt(path, delimiter=",", names=True)


def force_from_vtp(path):
    """From the polygons and the cell data alone, as a user of ParaView would find it."""
    reader = vtkXMLPolyDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    wall = reader.GetOutput()
    points = vtk_to_numpy(wall.GetPoints().GetData())
    if wall.GetNumberOfLines():
        ends = points[vtk_to_numpy(wall.GetLines().GetConnectivityArray()).reshape(-1, 2)]
        areas = np.cross(ends[:, 1] - ends[:, 0], [0, 0, 1])
    else:
        corners = points[vtk_to_numpy(wall.GetPolys().GetConnectivityArray()).reshape(-1, 4)]
        areas = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]) / 2
    pressure, shear = (vtk_to_numpy(wall.GetCellData().GetArray(name)) for name in ("pressure", "wall_shear_vector"))
    at_points = vtk_to_numpy(wall.GetPointData().GetArray("wall_shear"))
    assert at_points.mean() == pytest.approx(np.linalg.norm(shear, axis=1).mean(), rel=0.05)
    return np.linalg.norm(areas, axis=1) @ shear - pressure @ areas


def assert_gives_force(lbmsim, folder, name, body):
    results = lbmsim.summary(folder)["results"]
    force = np.array([results.get(f"{body}.f{axis}", 0) for axis in "xyz"])
    assert np.linalg.norm(force_from_vtp(folder / f"surface-{name}.vtp") - force) < 0.02 * np.linalg.norm(force)


def test_a_pipe_at_any_angle_has_its_wall_shear(lbmsim):
    results = lbmsim.run(PIPE)
    exact = 1e-4 * 8 / 2
    for number in (1, 2, 3):
        point = results / f"point-{number:04}"
        table = read_table(point / "surface-pipe.csv")
        assert table["wall_shear"] == pytest.approx(exact, rel=0.04)
        assert table["area"].sum() == pytest.approx(16 * np.pi * 28 * np.sqrt(number), rel=0.005)
        assert_gives_force(lbmsim, point, "pipe", "pipe")
        in_cells = np.load(point / "wall_shear.npy")
        assert in_cells[in_cells > 0] == pytest.approx(exact, rel=0.04)

    # The straight pipe is painted 16 cells high, in one colour.
    picture = pixels(results / "point-0001" / "shear.png")
    painted = np.ptp(picture, axis=2) > 20
    assert painted.sum() == pytest.approx(16 / 18 * painted.size, rel=0.03)
    assert np.ptp(picture[painted][:, 0] / picture[painted].sum(axis=1)) < 0.25
    low, high = note(results / "point-0001" / "shear.png", "Range")
    assert low == 0
    assert exact <= high <= 1.3 * exact


def test_a_pipe_between_two_ends_has_its_wall_shear_and_its_force(lbmsim):
    lbmsim.write("pipe.stl", stl(duct((1, 0.6, 0.3), 2.6, circle(1), False)))
    results = lbmsim.run(OPEN_PIPE + "[surface.pipe]")
    table = read_table(results / "surface-pipe.csv")
    exact = 32 * VISCOSITY * 1e-6 / 60 / np.pi / 1e-9
    assert np.quantile(table["wall_shear"], [0, 0.9]) == pytest.approx(exact, rel=0.04)
    assert table["area"].sum() == pytest.approx(np.pi * 2.6e-6, rel=0.003)
    assert_gives_force(lbmsim, results, "pipe", "pipe")


@pytest.mark.parametrize(
    "body",
    [
        CIRCLE,
        "shape = box\nmin = -0.4, -0.3\nmax = 0.4, 0.3\n",
        "shape = box\nmin = -0.4, -0.3\nmax = 0.4, 0.3\nangle = 25\n",
        "shape = box\nmin = -0.001, -0.5\nmax = 0.001, 0.5\nangle = 50\n",
        "shape = naca\ndigits = 4412\nchord = 2\nat = -0.5, 0\nattack = 6\n",
    ],
    ids=["circle", "box", "turned box", "plate", "wing"],
)
def test_the_fields_add_up_to_the_force(lbmsim, body):
    assert_gives_force(lbmsim, lbmsim.run(STREAM + body), "skin", "b")


def test_the_table_goes_round_a_body_from_its_tail(lbmsim):
    results = lbmsim.run(STREAM + CIRCLE)
    table = read_table(results / "surface-skin.csv")
    assert table.dtype.names[:6] == ("x", "y", "pressure", "cp", "wall_shear", "y_plus")
    angles = np.unwrap(np.arctan2(table["y"], table["x"]))
    assert abs(angles[0]) < 0.15
    assert (np.diff(angles) > 0).all()
    assert np.hypot(table["x"], table["y"]) == pytest.approx(0.4, rel=0.005)
    assert table["cp"] == pytest.approx((table["pressure"] - 1000) / (3 * 2**2 / 2), abs=1e-6)
    assert table["y_plus"] == pytest.approx(np.sqrt(table["wall_shear"] / 3) / 48 / 0.05)
    assert angles[table["cp"].argmax()] == pytest.approx(np.pi, abs=0.1)
    assert (results / "surface-skin.png").exists()


def test_a_flat_wall_between_the_cells_has_its_own_stress_and_weight(lbmsim):
    case = """\
[domain]
size = 0.25, 1.25
cells = 4
periodic = x
[fluid]
viscosity = 0.1
acceleration = 1, -10
[body.duct]
shape = box
min = -1, 0.1
max = 2, 1.15
invert = yes
[surface.duct]
"""
    table = read_table(lbmsim.run(case) / "surface-duct.csv")
    assert table["wall_shear_x"] == pytest.approx(1.05 / 2, rel=2e-3)
    assert sorted(set(table["y"].round(6))) == [0.1, 1.15]
    assert np.polyfit(table["y"], table["pressure"], 1)[0] == pytest.approx(-10, rel=1e-4)
    assert "cp" not in table.dtype.names


@pytest.mark.parametrize(
    "rod",
    [
        "temperature = 10 + 2 * log(2)",
        "heat_flux = 6",
        "conductivity = 99\ndensity = 1\nspecific_heat = 1\npower = 12 * pi",
    ],
    ids=["held", "flux", "conducting"],
)
def test_a_rod_has_its_temperature_and_heat_flux(lbmsim, rod):
    table = read_table(lbmsim.run(ANNULUS + rod) / "surface-rod.csv")
    assert table["temperature"] - 10 == pytest.approx(2 * np.log(2), rel=0.03)
    assert table["heat_flux"] == pytest.approx(6, rel=0.03)
    assert table["heat_flux"] @ table["area"] == pytest.approx(lbmsim.summary()["results"]["rod.heat_rate"], rel=0.005)


def test_the_mean_wall_shear_is_that_of_its_size_and_survives_a_checkpoint(lbmsim):
    unbroken = lbmsim.run(SHAKEN, "checkpoint.final=yes", output="unbroken")
    table, amplitude = read_table(unbroken / "surface-ymin.csv"), 0.1 * np.sqrt(0.5 * 2 * np.pi)
    assert table["mean_wall_shear"] == pytest.approx(2 / np.pi * amplitude, rel=0.02)
    assert table["rms_wall_shear"] == pytest.approx(np.sqrt(1 / 2 - 4 / np.pi**2) * amplitude, rel=0.02)
    assert np.abs(table["mean_wall_shear_x"]).max() < 0.02 * amplitude
    assert np.load(unbroken / "mean_wall_shear.npy")[0, 0, :, 0] == pytest.approx(table["mean_wall_shear"])

    resumed = lbmsim.run(SHAKEN, "checkpoint.final=yes", "run.until=4.3")
    lbmsim("case.ini", "-o", resumed, "--resume", "--set=run.until=6")
    for name in ("surface-ymin.csv", "surface-ymin.vtp", "mean_wall_shear.npy"):
        assert files(resumed)[name] == files(unbroken)[name]


def test_means_cannot_be_added_to_an_average_under_way(lbmsim):
    now = ["surface.ymin.fields=pressure", "array.fields=none"]
    results = lbmsim.run(SHAKEN, *now, "checkpoint.final=yes", "run.until=4")
    late = ["--set=run.until=5", "--set=surface.ymin.fields=mean_pressure"]
    error = lbmsim("case.ini", "-o", results, "--resume", *late, status=2).stderr
    assert "the average began without the means on the wall of ymin" in error


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("surface.skin.body=xmin", 'there is no body or wall named "xmin"; the case has b'),
        ("surface.skin.fields=speed", "speed is no field of surfaces"),
        ("surface.skin.fields=mean_cp", "mean_cp needs an [average] section"),
        ("surface.skin.fields=heat_flux", "heat_flux needs a [heat] section"),
        ("vtk.fields=cp", "cp is known only on surfaces"),
        ("image.a.view=surface", "in 2D, [surface.NAME] plots"),
        ("image.surface-skin.field=ux", "would collide with [surface.skin]"),
    ],
)
def test_wrong_requests_are_refused(lbmsim, setting, message):
    lbmsim.write("case.ini", STREAM + CIRCLE)
    assert message in lbmsim("check", "case.ini", "--set", setting, status=2).stderr
