"""VTK and NumPy files, opened by those libraries' own readers."""

import xml.etree.ElementTree as ET

import numpy as np
import pytest
from flows import RAMP, RAMP_3D, ramp, ramp_3d
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLImageDataReader


def read_vti(path):
    reader = vtkXMLImageDataReader()
    complaints = []
    for event in ("ErrorEvent", "WarningEvent"):
        reader.AddObserver(event, lambda _, what: complaints.append(what))
    reader.SetFileName(str(path))
    reader.Update()
    assert not complaints
    return reader.GetOutput()


def cell_values(image, name):
    """Indexed [z, y, x, component]."""
    counts = [max(points - 1, 1) for points in reversed(image.GetDimensions())]
    return vtk_to_numpy(image.GetCellData().GetArray(name)).reshape(*counts, -1)


def cell_center(image, index):
    bounds = [0.0] * 6
    image.GetCellBounds(index, bounds)
    return np.reshape(bounds, (3, 2)).mean(axis=1)


@pytest.mark.parametrize("compress", ["no", "yes"])
def test_2d_has_the_users_bounds_units_and_orientation(lbmsim, compress):
    results = lbmsim.run(RAMP, "vtk.every=12 steps", f"vtk.compress={compress}", "initial.pressure=3*x")
    image = read_vti(results / "fields" / "000000.vti")
    assert image.GetBounds() == pytest.approx((-1, 2, 5, 7, 0, 0))
    assert image.GetCellData().GetVectors().GetName() == "velocity"
    velocity = cell_values(image, "velocity")
    assert velocity[..., :2] == pytest.approx(ramp(), abs=1e-4)
    assert not velocity[..., 2].any()
    assert cell_values(image, "pressure")[..., 0] == pytest.approx(3 * ramp()[..., 0], abs=1e-2)
    assert not cell_values(image, "solid").any()
    assert (results / "fields.vti").read_bytes() == (results / "fields" / "000001.vti").read_bytes()


def test_3d_region_and_stride_keep_each_value_at_its_place(lbmsim):
    region = "region = 0, 5.5, 2, 2, 7, 3\nstride = 3, 2, 1\nevery = 2 steps\n"
    results = lbmsim.run(f"{RAMP_3D}[vtk]\nfields = vorticity, velocity, q\n{region}[array]\nfields = uz\n{region}")
    image = read_vti(results / "fields" / "000000.vti")
    velocity = cell_values(image, "velocity")
    expected = ramp_3d()[:8, 4::2, 8::3]
    assert velocity == pytest.approx(expected, abs=1e-4)
    for index in (0, 17, image.GetNumberOfCells() - 1):
        x, y, z = cell_center(image, index)
        assert velocity.reshape(-1, 3)[index] == pytest.approx([x, 2 * (y - 5), x + y - z - 3], abs=1e-4)
    assert cell_values(image, "vorticity")[4, 2, 2] == pytest.approx([1, -1, 0], abs=1e-3)
    assert np.array_equal(np.load(results / "arrays" / "uz-000000.npy"), velocity[..., 2:])


def test_fields_of_many_pieces_are_whole(lbmsim):
    # Velocity takes three pieces here, and they end within planes.
    settings = ["domain.cells=150", "vtk.every=2 steps", "vtk.compress=yes", "array.fields=velocity"]
    results = lbmsim.run(RAMP_3D, *settings)
    z, y, x = np.meshgrid(*((np.arange(n) + 0.5) / 50 for n in (75, 100, 150)), indexing="ij")
    first = cell_values(read_vti(results / "fields" / "000000.vti"), "velocity")
    assert np.abs(first - np.stack([x - 1, 2 * y, x + y - z - 1], axis=-1)).max() < 1e-4
    assert np.array_equal(np.load(results / "velocity.npy"), cell_values(read_vti(results / "fields.vti"), "velocity"))


def test_collection_lists_every_frame_with_its_time(lbmsim):
    results = lbmsim.run(RAMP, "vtk.every=1 steps", "vtk.fields=speed", "run.until=70 steps", "initial.velocity=0.1,0")
    dt = lbmsim.summary()["lattice"]["dt"]
    entries = ET.parse(results / "fields.pvd").findall("Collection/DataSet")
    assert [float(entry.get("timestep")) for entry in entries] == pytest.approx(np.arange(71) * dt)
    image = read_vti(results / entries[69].get("file"))
    assert image.GetFieldData().GetArray("TimeValue").GetValue(0) == pytest.approx(69 * dt)


def test_arrays_are_float32_with_four_axes_and_zero_in_solids(lbmsim):
    body = "[body.block]\nshape = box\nmin = 0, 5\nmax = 1, 6\n"
    results = lbmsim.run(RAMP + body, "array.fields=velocity, solid", "array.every=12 steps")
    solid = np.zeros((1, 32, 48, 1), np.float32)
    solid[0, :16, 16:32] = 1
    velocity = np.load(results / "arrays" / "velocity-000000.npy")
    assert velocity.dtype == np.float32
    assert velocity == pytest.approx(ramp() * (1 - solid), abs=1e-4)
    assert np.array_equal(np.load(results / "solid.npy"), solid)
    assert np.array_equal(cell_values(read_vti(results / "fields.vti"), "solid"), solid)


def test_none_writes_no_file(lbmsim):
    results = lbmsim.run(RAMP, "vtk.fields=none")
    assert not list(results.glob("fields*"))


def test_a_line_matches_the_cells_that_it_crosses(lbmsim):
    line = "[line.row]\nfrom = -1 + 1/32, 6 + 1/32\nto = 2 - 1/32, 6 + 1/32\n"
    results = lbmsim.run(RAMP + line, "array.fields=velocity, pressure")
    table = np.genfromtxt(results / "line-row.csv", delimiter=",", names=True)
    assert table.dtype.names == ("x", "y", "ux", "uy", "pressure")
    assert table["x"] == pytest.approx(ramp()[0, 0, :, 0])
    assert table["uy"] == pytest.approx(np.load(results / "velocity.npy")[0, 16, :, 1], abs=1e-4)
    assert table["pressure"] == pytest.approx(np.load(results / "pressure.npy")[0, 16, :, 0], abs=1e-2)
