"""Sweeps from the command line: batches, the table, shards and resuming."""

import signal
import time

import numpy as np
import pytest
from PIL import Image

SHORT = "[run]\nuntil = 200 steps\n[image.speed]\nbare = yes\n[vtk]\nfields = none\n"
ROD = """
[reference]
length = 1
[body.rod]
shape = circle
center = 0.5, 0.4
radius = 0.2
[array]
fields = velocity, pressure
"""


def column(rows, name):
    return [row[name] for row in rows]


def test_a_point_equals_its_single_run_beside_other_geometries_and_a_diverging_one(lbmsim):
    sweep = """
        [sweep]
        mode = zip
        fluid.reynolds = 20, 1e7, 50, 10, 80
        body.rod.radius = 0.2, 0.17, 0.3, 0.25, 0.16
        boundary.ymax.velocity = (1, 0), (1, 0), (-2, 0), (0.5, 0), (1, 0)
        lattice.speed = 0.1, 0.9, 0.05, 0.1, 0.08
    """
    lbmsim.write("case.ini", lbmsim.cavity + ROD + sweep)
    process = lbmsim("case.ini", "-o", "results", status=1)
    assert "in 1 batch\n" in process.stderr
    assert "5 points: 4 steady, 1 diverged" in process.stdout
    rows = lbmsim.table("results/sweep.csv")
    assert column(rows, "status") == ["steady", "diverged", "steady", "steady", "steady"]
    assert len(set(column(rows, "steps"))) > 2

    for number in (1, 3, 5):
        point, alone, row = f"results/point-{number:04d}", f"alone-{number}", rows[number - 1]
        lbmsim(f"{point}/case.ini", "-o", alone)
        summary = lbmsim.summary(alone)
        assert summary["steps"] == int(row["steps"])
        for name in ("rod.fx", "rod.fy", "rod.torque", "kinetic_energy"):
            assert float(row[name]) == pytest.approx(summary["results"][name], rel=1e-5)
        in_batch, by_itself = (np.load(lbmsim.folder / folder / "velocity.npy") for folder in (point, alone))
        np.testing.assert_allclose(in_batch, by_itself, rtol=0, atol=1e-6)

    for name in ("sweep.png", "sweep-speed.png"):
        assert len(Image.open(lbmsim.folder / "results" / name).convert("RGB").getcolors(1 << 24)) > 50


def test_forms_are_grouped_and_the_table_keeps_the_order(lbmsim):
    lbmsim.write("case.ini", lbmsim.cavity + SHORT + "[sweep]\nsteps = 20, 40\nlattice.collision = regularized, bgk\n")
    assert "4 points, in 2 batches" in lbmsim("case.ini", "-o", "results", "-s", "fluid.reynolds=steps").stderr
    rows = lbmsim.table("results/sweep.csv")
    assert list(rows[0])[:8] == [
        "point",
        "parameters.steps",
        "lattice.collision",
        "status",
        "steps",
        "dx",
        "size_x",
        "size_y",
    ]
    assert column(rows, "parameters.steps") == ["20", "20", "40", "40"]
    for row in rows:
        summary = lbmsim.summary(f"results/point-{int(row['point']):04d}")
        assert summary["lattice"]["collision"] == row["lattice.collision"]
        assert summary["reference"]["reynolds"] == pytest.approx(float(row["parameters.steps"]))


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("sweep.fluid.reynolds=10,20,-1", "must be above 0, not -1; in point 3 (fluid.reynolds = -1)"),
        ("sweep.body.rod.center=(0.5,0.5),(7,7)", "cuts no link"),
        ("sweep.reynolds=1,2", 'did you mean "fluid.reynolds"?'),
        ("sweep.fluid.reynolds=linspace(1,2,1e9)", "100000 at most"),
    ],
)
def test_one_bad_point_stops_all_before_any_runs(lbmsim, setting, message):
    lbmsim.write("case.ini", lbmsim.cavity + ROD)
    assert message in lbmsim("case.ini", "-s", setting, status=2).stderr
    assert not (lbmsim.folder / "out").exists()


def test_text_in_the_table_stays_text(lbmsim):
    names = ["+1.raw", "-2, 3.raw", "=SUM(A1).raw", '@"x".raw', "plain é.raw"]
    for name in names:
        lbmsim.write(name, bytes(5) + b"\1" + bytes(10))
    case = "[reference]\nlength = 1\n[body.b]\nshape = voxels\ncounts = 4, 4\n[sweep]\nbody.b.file = *.raw\n"
    lbmsim.run(lbmsim.cavity + SHORT + case)
    cells = column(lbmsim.table("results/sweep.csv"), "body.b.file")
    assert cells == ["'" + name for name in names[:4]] + names[4:]
    lbmsim("check", "results/point-0004/case.ini")


MANY = "[run]\nuntil = 20\n[image.speed]\nbare = yes\n[sweep]\nfluid.reynolds = geomspace(20, 200, 30)\n"


def test_killed_and_sharded_sweeps_give_the_same_table(lbmsim):
    whole = (lbmsim.run(lbmsim.cavity + MANY) / "sweep.csv").read_text()
    assert len(whole.splitlines()) == 31

    for stop in (signal.SIGKILL, signal.SIGTERM):
        folder = lbmsim.folder / stop.name
        with lbmsim.start("case.ini", "-o", folder) as process:
            while process.poll() is None and not (folder / "point-0002" / "summary.json").exists():
                time.sleep(0.002)
            process.send_signal(stop)
        first = (folder / "point-0002" / "summary.json").stat().st_mtime_ns
        lbmsim("case.ini", "-o", folder, "--resume")
        assert (folder / "sweep.csv").read_text() == whole
        assert (folder / "point-0002" / "summary.json").stat().st_mtime_ns == first

    lbmsim("case.ini", "-o", "shared", "--shard", "3/3")
    assert column(lbmsim.table("shared/sweep.csv"), "point") == [str(point) for point in range(3, 31, 3)]
    for shard in [lbmsim.start("case.ini", "-q", "-o", "shared", "--shard", f"{index}/3") for index in (2, 1)]:
        assert shard.communicate() == ("", "")
        assert shard.returncode == 0
    assert (lbmsim.folder / "shared" / "sweep.csv").read_text() == whole
    assert (lbmsim.folder / "shared" / "sweep.png").read_bytes() == (
        lbmsim.folder / "results" / "sweep.png"
    ).read_bytes()
