"""Files in each format give one geometry; sweeps from a file of points; and starts from an earlier run."""

import gzip
import io
import struct

import numpy as np
import pytest
from PIL import Image

BOX = "[domain]\nsize = 4, 4, 2\ncells = 16\n[fluid]\nviscosity = 1\n[boundary.ymax]\nvelocity = 1, 0, 0\n"
SCAN = "[domain]\nspacing = 1 um\n[fluid]\nmaterial = water\n[body.rock]\nshape = voxels\n"

# An L of three unit squares, drawn out along z. Its two concave faces start where a fan would leave them.
PLAN = [(2.5, 0.5), (2.5, 1.5), (1.5, 1.5), (1.5, 2.5), (0.5, 2.5), (0.5, 0.5)]
CORNERS = [(x, y, z) for z in (0.5, 1.5) for x, y in PLAN]
FACES = [[1, 0, 5, 4, 3, 2], [7, 8, 9, 10, 11, 6], *([i, (i + 1) % 6, (i + 1) % 6 + 6, i + 6] for i in range(6))]

# Labels 0 to 2, indexed [z, y, x], and different along each axis.
LABELS = np.zeros((4, 6, 8), np.uint8)
LABELS[:2, :3, :5] = 1
LABELS[3, 4:, 1:] = 2


def checked(lbmsim, case, *settings, status=0):
    lbmsim.write("case.ini", case)
    arguments = (f"--set={setting}" for setting in settings)
    return lbmsim("check", "case.ini", *arguments, status=status)


def ply(form, order=None):
    header = f"ply\nformat {form} 1.0\ncomment an L\nelement vertex 12\nproperty double x\nproperty float y\n"
    header += (
        "property float z\nproperty uchar red\nelement face 8\nproperty list uchar int vertex_indices\nend_header\n"
    )
    if not order:
        rows = [*((*corner, 9) for corner in CORNERS), *((len(face), *face) for face in FACES)]
        return header + "".join(" ".join(map(str, row)) + "\n" for row in rows)
    corners = b"".join(struct.pack(order + "dffB", *corner, 9) for corner in CORNERS)
    return header.encode() + corners + b"".join(struct.pack(f"{order}B{len(f)}i", len(f), *f) for f in FACES)


def obj(corner, end="\n"):
    lines = ["# an L", "o part", *("v {} {} {}".format(*at) for at in CORNERS), "vn 0 0 1"]
    return end.join([*lines, *("f " + " ".join(map(corner, face)) for face in FACES)])


MESHES = {
    "plain.obj": obj(lambda i: str(i + 1)),
    "relative.OBJ.gz": gzip.compress(obj(lambda i: f"{i - 12}//1", "\r\n").encode()),
    "text.ply": ply("ascii"),
    "little.ply": ply("binary_little_endian", "<"),
    "big.ply.gz": gzip.compress(ply("binary_big_endian", ">")),
}


@pytest.mark.parametrize("name", MESHES)
def test_a_mesh_reads_alike_in_each_format(lbmsim, name):
    lbmsim.write(name, MESHES[name])
    # The probe lies in the notch of the L.
    case = f"{BOX}[body.l]\nshape = mesh\nfile = {name}\n[probe.notch]\nat = 1.7, 1.7, 1\n"
    assert f"({100 * 3 / 32:.3g}% solid)" in checked(lbmsim, case).stdout


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\n", "line 3: a face names a vertex that is not among the 2"),
        ("a.obj", "v 0 0\n", "line 1: a vertex needs three"),
        ("a.ply", MESHES["little.ply"][:-3], "face 8: the file is cut short"),
        ("a.ply", MESHES["text.ply"].replace("face 8", "face 0"), "cloud of points"),
        ("a.ply", MESHES["text.ply"].replace("vertex 12", "vertex 1e12"), "the limit"),
        ("a.obj.gz", MESHES["relative.OBJ.gz"][:-20], "cut short"),
    ],
)
def test_a_faulty_mesh_is_refused_with_its_cause(lbmsim, name, content, cause):
    lbmsim.write(name, content)
    assert cause in checked(lbmsim, f"{BOX}[body.l]\nshape = mesh\nfile = {name}\n", status=2).stderr


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def tiff(array, **options):
    first, *rest = map(Image.fromarray, array)
    return saved(lambda file: first.save(file, "TIFF", save_all=True, append_images=rest, **options))


def slices(kind):
    """Numbered from 8, so that they are in order only if read naturally."""
    pictures = (saved(lambda file, layer=layer: Image.fromarray(layer).save(file, kind)) for layer in LABELS)
    return {f"scan/{8 + z}.{kind}": picture for z, picture in enumerate(pictures)}


@pytest.mark.parametrize(
    ("files", "keys"),
    [
        ({"a.tif": tiff(LABELS, compression="tiff_lzw")}, "file = a.tif\nsolid = 1"),
        ({"a.tif.gz": gzip.compress(tiff(LABELS * np.uint16(300)))}, "file = a.tif.gz\nsolid = v > 128 && v < 400"),
        ({"a.tif": tiff(LABELS != 1)}, "file = a.tif\nsolid = 0"),
        (slices("png"), "file = scan\nsolid = 1, 3"),
        (slices("tiff"), "file = scan/*.tiff\nsolid = 1"),
        ({"a.npy": saved(lambda file: np.save(file, LABELS == 1))}, "file = a.npy"),
        (
            {"a.npy": saved(lambda file: np.save(file, np.asfortranarray(LABELS, ">i8") - 2))},
            "file = a.npy\nsolid = -1",
        ),
        ({"a.npy": saved(lambda file: np.save(file, LABELS / 2))}, "file = a.npy\nsolid = 0.5"),
        ({"a.raw": (LABELS * np.uint16(300)).tobytes()}, "file = a.raw\ncounts = 8x6x4\nsolid = 300"),
    ],
)
def test_a_scan_reads_alike_in_each_format(lbmsim, files, keys):
    for name, content in files.items():
        lbmsim.write(name, content)
    case = f"{SCAN}{keys}\n[probe.p]\nat = 6.5, 1.5, 0.5 um\n"
    printed = checked(lbmsim, case).stdout
    assert "8 x 6 x 4 cells (15.6% solid)" in printed
    assert "(15.63%, solid)" in printed
    assert "inside a body" in checked(lbmsim, case, "probe.p.at=3.5, 0.5, 0.5 um", status=2).stderr


def test_a_doubtful_scan_is_explained(lbmsim):
    lbmsim.write("a.raw", (LABELS + 1).tobytes())
    lbmsim.write("a.tif", tiff(LABELS))
    lbmsim.write("cut.tif", tiff(LABELS)[:-200])
    case = SCAN + "file = a.tif\n"
    assert "values 0 (77.08%, fluid), 1 (15.63%, solid), 2 (7.292%, solid); set solid" in checked(lbmsim, case).stderr
    for settings, cause in [
        (["body.rock.file=a.raw"], 'needs "counts"'),
        (["body.rock.file=a.raw", "body.rock.counts=8, 6, 5"], "has 192 bytes, but 8 x 6 x 5"),
        (["body.rock.file=a.raw", "body.rock.counts=8, 6, 4"], "leaves no fluid: it has values 1 (77.08%, solid)"),
        (["body.rock.file=cut.tif"], "cut short"),
        (["domain.size=8, 6 um"], "has 4 slices, and the domain is 2D"),
    ]:
        assert cause in checked(lbmsim, case, *settings, status=2).stderr


def test_an_airfoil_file_gives_its_section(lbmsim):
    x = (1 - np.cos(np.linspace(0, np.pi, 21))) / 2
    y = 0.6 * (0.2969 * np.sqrt(x) - 0.1260 * x - 0.3516 * x**2 + 0.2843 * x**3 - 0.1036 * x**4)
    upper, lower = ([f"{a:.5f} {side * b:.5f}" for a, b in zip(x, y, strict=True)] for side in (1, -1))
    selig = "\n".join(["NACA 0012", *upper[::-1], *lower[1:]])
    case = "[domain]\nsize = 1, 0.25\norigin = 0, -0.125\ncells = 400\n[fluid]\nviscosity = 1\n"
    case += "[body.wing]\nshape = airfoil\nfile = a.dat\nchord = 1\nat = 0, 0\nattack = 5\n"
    exact = checked(lbmsim, case, "body.wing.shape=naca", "body.wing.digits=0012").stdout.splitlines()[0]
    for text in (
        selig,
        selig.replace(" ", "\t").replace(".", ",").replace("\n", "\r\n"),
        "\n".join(["NACA 0012", "21. 21.", "", *upper, "", *lower, "from a report"]),
    ):
        lbmsim.write("a.dat", text)
        assert checked(lbmsim, case).stdout.splitlines()[0] == exact
    for text, cause in [(selig.replace(upper[5], "0.1 O.2"), "line 17 is not a pair"), (selig[:-200], "stops short")]:
        lbmsim.write("a.dat", text)
        assert cause in checked(lbmsim, case, status=2).stderr


def test_a_file_gives_the_points_of_a_sweep(lbmsim):
    lbmsim.write("plan/points.csv", "My plan;\n\nfluid.reynolds;U (cm/s)\n10;50\n;\n20,5;100\n")
    case = lbmsim.cavity.replace("1, 0", "U, 0") + "[run]\nuntil = 2 steps\n[sweep]\npoints = plan/points.csv\n"
    lbmsim.run(case, "sweep.fluid.density=1, 2")
    rows = [(row["fluid.reynolds"], row["U"], row["fluid.density"]) for row in lbmsim.table("results/sweep.csv")]
    assert rows == [("10", "0.5", "1"), ("10", "0.5", "2"), ("20.5", "1", "1"), ("20.5", "1", "2")]
    for text, cause in [
        ("fluid.reynolds,U\n10,1\n-1,1\n", "points.csv:3: fluid.reynolds: must be above 0"),
        ("fluid.reynolds,U\n10,5,1\n", "points.csv:2: has 3 cells, not 2"),
        ("fluid.reynold,U\n10,1\n", 'did you mean "reynolds"'),
    ]:
        lbmsim.write("plan/points.csv", text)
        assert cause in checked(lbmsim, case, status=2).stderr


def test_a_run_starts_from_another_on_a_different_grid(lbmsim):
    lbmsim.run(lbmsim.cavity, "domain.cells=48", "vtk.compress=yes", output="other")
    lbmsim.run(lbmsim.cavity, output="cold")
    lbmsim.run(lbmsim.cavity, "initial.from=other")
    first, last = lbmsim.table("results/history.csv")[0], lbmsim.summary()
    steady = lbmsim.summary("cold")
    assert float(first["kinetic_energy"]) == pytest.approx(steady["results"]["kinetic_energy"], rel=0.03)
    assert last["results"]["kinetic_energy"] == pytest.approx(steady["results"]["kinetic_energy"], rel=1e-4)
    assert last["steps"] < 0.75 * steady["steps"]
    assert "has no fields.vti" in checked(lbmsim, lbmsim.cavity, "initial.from=.", status=2).stderr


@pytest.mark.parametrize("name", ["sweep-mixer", "sweep-airfoil"])
def test_every_point_of_an_example_in_si_is_valid(lbmsim, name):
    lbmsim("example", name)
    result = lbmsim("check", f"{name}.ini")
    assert "the first point" in result.stdout
    assert "warning" not in result.stderr
