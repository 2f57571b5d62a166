"""Derived quantities, the user's formulas, and plots of results."""

import numpy as np
import pytest
from flows import pixels

# Poiseuille's flow, with a mean speed u and a pressure drop of 12 density viscosity u length / height^2.
CHANNEL = """\
[parameters]
u = 1
nu = 0.1

[domain]
size = 3, 1
cells = 48

[fluid]
viscosity = nu
density = 2

[boundary.xmin]
type = inlet
velocity = 6 * u * y * (1 - y), 0

[boundary.xmax]
type = outlet
pressure = 50

[probe.mid-way]
at = 1.5, 0.5
"""
FORMULAS = """\
[results]
ratio = resistance/nu-mid-way.ux
resistance = pressure_drop / xmax.flow_rate
"""


def curve_of(path):
    """The rows and columns of a plot's first curve, which alone has colour."""
    picture = pixels(path)
    return np.nonzero(picture[..., 2] > picture[..., 0] + 60)


def test_pressure_drop_and_formulas(lbmsim):
    lbmsim.run(CHANNEL + FORMULAS)
    results = lbmsim.summary()["results"]
    assert results["pressure_drop"] == pytest.approx(7.2, rel=0.02)
    assert results["max_speed"] == pytest.approx(1.5, rel=0.01)
    assert results["resistance"] == pytest.approx(results["pressure_drop"] / results["xmax.flow_rate"])
    assert results["ratio"] == pytest.approx(10 * results["resistance"] - results["mid-way.ux"])
    assert float(lbmsim.table("results/history.csv")[-1]["ratio"]) == pytest.approx(results["ratio"])


def test_outlets_count_by_their_flow(lbmsim):
    side = "[boundary.side]\nface = ymax\nmin = 1\nmax = 1.5\ntype = outlet\npressure = 52\n"
    lbmsim.run(CHANNEL + side, "run.until=5")
    results = lbmsim.summary()["results"]
    flows, pressures = ([results[f"{name}.{kind}"] for name in ("side", "xmax")] for kind in ("flow_rate", "pressure"))
    assert results["pressure_drop"] == pytest.approx(results["xmin.pressure"] - np.average(pressures, weights=flows))


def test_formulas_of_statistics_and_formulas_added_on_resuming(lbmsim):
    settings = ["run.until=2", "average.from=1", "checkpoint.final=yes", "history.every=0.1"]
    late = ["results.swing=ratio.rms / ratio.mean", "results.twice=2 * swing", "run.until=3"]
    unbroken = lbmsim.run(CHANNEL + FORMULAS, *settings, *late, output="unbroken")
    resumed = lbmsim.run(CHANNEL, *settings)
    lbmsim.write("case.ini", CHANNEL + FORMULAS)
    lbmsim("case.ini", "-o", resumed, "--resume", *(f"--set={setting}" for setting in settings + late))
    assert (resumed / "history.csv").read_bytes() == (unbroken / "history.csv").read_bytes()
    results = lbmsim.summary()["results"]
    assert results["twice"] == pytest.approx(2 * results["ratio.rms"] / results["ratio.mean"])
    assert 0 < results["ratio.mean_error"] < results["ratio.rms"]
    assert "swing" not in lbmsim.table("results/history.csv")[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[results]\na = xmax.flowrate", 'results.a: this case has no result "xmax.flowrate"; did you mean'),
        ("[results]\na = xmax.nusselt", "it has xmax.flow_rate, xmax.pressure"),
        ("[results]\na = mass.mean", "mass.mean needs an [average] section"),
        ("[results]\na = b\nb = a", "in a circle"),
        ("[results]\na = b\nb = mas\nc = b", "results.b: unknown name"),
        ("[results]\na = pressure_drop mmHg", "divide it by (1 mmHg)"),
        ("[results]\nmass = 1", "a column of the history has this name"),
        ("[results]\nnu = 1", "a parameter has this name"),
        ("[results]\na = mass +", "a value is missing"),
        ("[plot.a]\ny = presure_drop", 'plot.a.y: this case has no result "presure_drop"; did you mean'),
        ("[plot.a]\nx = time\ny = u", "cannot be drawn against time"),
        ("[plot.a]\nx = nu\ny = mass\n[sweep]\nu = 1, 2", "the sweep does not vary nu"),
    ],
)
def test_wrong_names_are_refused_before_the_run(lbmsim, text, message):
    lbmsim.write("case.ini", CHANNEL + text)
    error = lbmsim("check", "case.ini", status=2).stderr
    assert message in error
    assert "case.ini:2" in error


def test_a_plot_of_the_history(lbmsim):
    plots = "[results]\nbowl = (time - 1)^2\n[plot.a]\ny = bowl\nwidth = 1000\n[plot.b]\nx = u\ny = mass\n"
    lbmsim.write("case.ini", CHANNEL + plots)
    run = lbmsim("case.ini", "-o", "results", "--set=run.until=4", "--set=history.every=0.05")
    assert "[plot.b] compares the points of a sweep" in run.stderr
    assert pixels(lbmsim.folder / "results/plot-a.png").shape[1] == 1000
    rows, columns = curve_of(lbmsim.folder / "results/plot-a.png")
    assert (columns[rows == rows.max()].mean() - columns.min()) / np.ptp(columns) == pytest.approx(0.25, abs=0.01)


def test_a_plot_of_a_sweep(lbmsim):
    plots = "[results]\nbowl = (u - 0.5)^2\n[plot.a]\nx = bowl\ny = u\n[plot.b]\nx = time\ny = max_speed\n"
    results = lbmsim.run(f"{CHANNEL}{plots}[sweep]\nu = 0.25, 0.5, 1.25\n", "run.until=10 steps")
    rows, columns = curve_of(results / "plot-a.png")
    assert (rows.max() - rows[columns == columns.min()].mean()) / np.ptp(rows) == pytest.approx(0.25, abs=0.02)
    assert [path.name for path in results.glob("plot-*")] == ["plot-a.png"]
    assert [path.name for path in results.glob("point-0002/plot-*")] == ["plot-b.png"]
    assert [float(row["bowl"]) for row in lbmsim.table("results/sweep.csv")] == [0.0625, 0, 0.5625]
