"""The rows of docs/validation.md that are quick on a CPU, and the tool that writes that page."""

import json
import subprocess
import sys
from pathlib import Path

TOOL = Path(__file__).parents[1] / "validation" / "validate.py"


def validate(*arguments):
    return subprocess.run([sys.executable, "-B", TOOL, *arguments], capture_output=True, text=True, check=False)


def test_the_small_rows_meet_their_tolerances_and_a_miss_shows(lbmsim, tmp_path):
    figures = tmp_path / "figures.json"
    run = validate(lbmsim.program, "--rows", "small", "--jobs", "2", "--json", figures)
    assert run.returncode == 0, run.stdout + run.stderr

    records = json.loads(figures.read_text())
    records["duct"]["figures"][0]["error"] = -0.23
    figures.write_text(json.dumps(records))
    assert validate("--draw", figures, "--docs", tmp_path).returncode == 1
    page = (tmp_path / "validation.md").read_text()
    assert page.count("(missed)") == 1
    assert "| Vortex, 256³ cells | not run |" in page
    assert (tmp_path / "validation" / "cavity.png").exists()
