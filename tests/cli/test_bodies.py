"""Bodies from files, through the whole program."""

import numpy as np
import pytest
from PIL import Image
from test_physics import CHANNEL

STREAM = """
[fluid]
viscosity = 0.05
[reference]
length = 0.4
[boundary.xmin]
type = inlet
velocity = 6 * y * (1 - y), 0
[run]
until = 8
[body.part]
"""


def prism(outline):
    """The triangles of a convex outline drawn out from z = 0 to 10."""
    low, high = ([(x, y, z) for x, y in outline] for z in (0, 10))
    for i in range(len(outline)):
        yield from ((low[i - 1], low[i], high[i]), (low[i - 1], high[i], high[i - 1]))
    for i in range(2, len(outline)):
        yield from ((low[0], low[i], low[i - 1]), (high[0], high[i - 1], high[i]))


def stl(triangles):
    corners = ("".join(f"vertex {x:e} {y:e} {z:e}\n" for x, y, z in triangle) for triangle in triangles)
    return (
        "solid\n" + "".join(f"facet normal 0 0 0\nouter loop\n{c}endloop\nendfacet\n" for c in corners) + "endsolid\n"
    )


def forces(lbmsim, body, output):
    results = lbmsim.summary(lbmsim.run(CHANNEL + STREAM + body, output=output))["results"]
    return [results["part.fx"], results["part.fy"]]


@pytest.mark.parametrize("angle", [0, 90, 180])
@pytest.mark.parametrize("missing", [0, 1])
def test_an_stl_cube_fills_exactly_its_cells(lbmsim, angle, missing):
    lbmsim.write("cube.stl", stl(list(prism([(0, 0), (10, 0), (10, 10), (0, 10)]))[missing:]))
    case = f"""
[domain]
size = 0.03, 0.03, 0.03
cells = 24
[fluid]
viscosity = 1e-6
[body.cube]
shape = mesh
file = cube.stl
scale = 0.001
offset = 0.005, 0.01, 0.0125
angle = {angle}
"""
    lbmsim("check", lbmsim.write("cube.ini", case), "-o", "results")
    assert lbmsim.summary()["lattice"]["solid_cells"] == 8**3


def test_a_bottle_is_filled_with_a_warning_unless_it_is_hollow(lbmsim):
    # One narrow side of this box is missing.
    sides = list(prism([(2, 0.25), (2.5, 0.25), (2.5, 0.75), (2, 0.75), (2, 0.57), (2, 0.43)]))
    lbmsim.write("bottle.stl", stl(sides[:10]))
    lbmsim.write("case.ini", f"{CHANNEL}{STREAM}shape = mesh\nfile = bottle.stl\n")
    for setting, warned, solid in [("hollow=", True, 256), ("hollow=no", False, 256), ("hollow=yes", False, 0)]:
        said = lbmsim("check", "case.ini", "-s", f"body.part.{setting}", "-o", setting).stderr
        assert ("has holes, about 4 cells" in said) == warned
        assert lbmsim.summary(setting)["lattice"]["solid_cells"] == solid


def test_a_formula_built_on_several_threads_equals_the_shape(lbmsim):
    case = "[domain]\nsize = 1, 1, 1\ncells = 96\n[fluid]\nviscosity = 1\n[parameters]\nr = 0.4\n[body.ball]\n"
    formula = "shape = formula\ninside = (x - 0.5)^2 + (y - 0.5)^2 + (z - 0.5)^2 - r^2"
    lbmsim("check", lbmsim.write("formula.ini", case + formula), "-o", "results")
    x, y, z = np.meshgrid(*3 * [(np.arange(96) + 0.5) / 96 - 0.5])
    assert lbmsim.summary()["lattice"]["solid_cells"] == (x**2 + y**2 + z**2 < 0.16).sum()


def test_check_draws_a_geometry_that_it_refuses(lbmsim):
    lbmsim.write("case.ini", f"{CHANNEL}{STREAM}shape = circle\ncenter = 2, 0.5\nradius = 0.6\n")
    assert "look at geometry.png" in lbmsim("check", "case.ini", "-o", "results", status=2).stderr
    blocked = (lbmsim.folder / "results" / "geometry.png").read_bytes()
    lbmsim("check", "case.ini", "-o", "results", "-s", "body.part.radius=0.2")
    assert (lbmsim.folder / "results" / "geometry.png").read_bytes() != blocked


def test_a_mesh_that_was_not_placed_is_warned_of(lbmsim):
    lbmsim.write("rod.stl", stl(prism([(-5, -5), (5, -5), (5, 5), (-5, 5)])))
    lbmsim.write("case.ini", f"{CHANNEL}{STREAM}shape = mesh\nfile = rod.stl\nfit = 0.8\n")
    assert "with 75% of its bounding box outside the domain" in lbmsim("check", "case.ini").stderr
    assert "warning" not in lbmsim("check", "case.ini", "-s", "body.part.center=2, 0").stderr


def test_a_mesh_has_the_forces_of_the_shape_that_it_follows(lbmsim):
    angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    lbmsim.write("rod.stl", stl(prism(list(zip(2000 + 200 * np.cos(angles), 430 + 200 * np.sin(angles), strict=True)))))
    circle = forces(lbmsim, "shape = circle\ncenter = 2, 0.43\nradius = 0.2", "circle")
    mesh = forces(lbmsim, "shape = mesh\nfile = rod.stl\nscale = 0.001", "mesh")
    assert mesh == pytest.approx(circle, abs=1e-3 * circle[0])


def test_a_picture_and_voxels_have_the_forces_of_the_box_that_they_show(lbmsim):
    solid = np.zeros((32, 384), np.uint8)
    solid[8:16, 64:80] = 255
    lbmsim.write("part.raw", solid.tobytes())
    Image.fromarray(255 - solid[::-1]).save(lbmsim.folder / "part.png")
    box = forces(lbmsim, "shape = box\nmin = 2, 0.25\nmax = 2.5, 0.5\nsurface = staircase", "box")
    assert forces(lbmsim, "shape = image\nfile = part.png", "image") == pytest.approx(box, rel=1e-6)
    assert forces(lbmsim, "shape = voxels\nfile = part.raw\ncounts = 384, 32", "voxels") == pytest.approx(box, rel=1e-6)


def test_a_sheet_without_a_solid_cell_has_the_drag_of_a_plate(lbmsim):
    lbmsim.write("sheet.stl", stl(list(prism([(2, 0.25), (2, 0.75)]))[:2]))
    sheet = forces(lbmsim, "shape = mesh\nfile = sheet.stl", "sheet")
    assert lbmsim.summary("sheet")["lattice"]["solid_cells"] == 0
    plate = forces(lbmsim, "shape = box\nmin = 2 - 1 / 32, 0.25\nmax = 2, 0.75", "plate")
    assert sheet[0] == pytest.approx(plate[0], rel=0.03)
    assert abs(sheet[1]) < 1e-4 * sheet[0]
