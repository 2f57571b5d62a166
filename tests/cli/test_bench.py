"""`lbmsim bench`. Speeds are only required to be there."""

import re

import pytest
from conftest import SMALL_MEMORY
from PIL import Image

ROW = re.compile(r"^(\w+) +(\w+) +(x-\w+) +(\w+) +([\d.]+) +([\d.]+) +([\d.]+)x *(.*)$", re.MULTILINE)


def test_a_case_gets_a_row_against_the_measured_roofline(lbmsim):
    lbmsim.write("case.ini", lbmsim.cavity)
    text = lbmsim("bench", "case.ini", env=SMALL_MEMORY).stdout
    ((*_, precision, mlups, size, ratio, name),) = ROW.findall(text)
    bandwidth = float(re.search(r"([\d.]+) GB/s", text)[1])
    assert (precision, name) == ("single", "case")
    assert float(size) >= 37
    assert float(ratio) == pytest.approx(float(mlups) * 73 / (1000 * bandwidth), rel=0.02, abs=0.01)
    assert not (lbmsim.folder / "out").exists()


def test_without_a_case_it_compares_the_choices_that_are_left_open(lbmsim):
    settings = ["domain.size=1, 1", "domain.cells=32", "boundary.ymax.velocity=1, 0"]
    settings += ["lattice.schedule=inplace", "lattice.order=x-slowest"]
    rows = ROW.findall(lbmsim("bench", *(f"--set={setting}" for setting in settings), env=SMALL_MEMORY).stdout)
    assert {(row[0], row[2]) for row in rows} == {("inplace", "x-slowest")}
    assert [(row[1], row[3]) for row in rows] == [("soa", "single"), ("soa", "double"), ("aos", "single")]
    with Image.open(lbmsim.folder / "out" / "bench" / "bench.png") as chart:
        assert chart.width > chart.height > 100


def test_bad_input_costs_no_results(lbmsim):
    results = lbmsim.folder / "results"
    lbmsim("check", lbmsim.write("case.ini", lbmsim.cavity), "-o", results)
    assert "missing.ini" in lbmsim("bench", "missing.ini", "-o", results, "--overwrite", status=2).stderr
    assert (results / "summary.json").exists()
