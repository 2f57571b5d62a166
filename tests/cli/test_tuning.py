"""The timing trial of long runs. Which plan wins depends on the machine, so the tests plant a winner."""

import os
import signal
from pathlib import Path

ENDLESS = ["case.ini", "-s", "run.until=1e11 steps", "-s", "history.every=1e9 steps"]


def environment(lbmsim):
    usual = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    kernels = os.environ.get("POCL_CACHE_DIR", str(usual / "pocl" / "kcache"))
    return {"XDG_CACHE_HOME": str(lbmsim.folder / "cache"), "POCL_CACHE_DIR": kernels}


def run_until_restarted(lbmsim, folder):
    """Returns what it said up to then."""
    with lbmsim.start(*ENDLESS, "-o", folder, env=environment(lbmsim)) as process:
        said = ""
        for line in process.stderr:
            said += line
            if "fastest plan" in line or said.count("MLUPS") > 2:
                break
        process.terminate()
        process.communicate()
    assert process.returncode == 128 + signal.SIGTERM, said
    return said


def test_a_long_run_is_timed_once_and_keeps_its_plan(lbmsim):
    lbmsim.write("case.ini", lbmsim.cavity)
    assert "plans are timed" in run_until_restarted(lbmsim, "first")
    (ranking,) = (lbmsim.folder / "cache" / "lbmsim" / "plans").iterdir()
    tried = ranking.read_text().split()[0]
    assert int(tried) >= 3

    ranking.write_text(f"{tried} inplace 0 0\n")
    assert "plans are timed" not in run_until_restarted(lbmsim, "second")
    assert lbmsim.summary("second")["lattice"]["schedule"] == "inplace"

    ranking.write_text(f"{tried} plain 0 0\n")
    until = f"run.until={lbmsim.summary('second')['steps'] + 10} steps"
    lbmsim("case.ini", "-o", "second", "--resume", "-s", until, env=environment(lbmsim))
    assert lbmsim.summary("second")["lattice"]["schedule"] == "inplace"

    lbmsim.run(lbmsim.cavity, "run.until=10 steps", env=environment(lbmsim))
    assert lbmsim.summary()["lattice"]["schedule"] not in ["plain", "inplace"]
