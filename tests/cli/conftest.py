"""Runs the built program in a temporary folder. LBMSIM names it; the default is build/lbmsim."""

import csv
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# Tests that keep to this grid share their compiled kernels.
CAVITY = """\
[domain]
size = 1, 1
cells = 32

[fluid]
reynolds = 100

[boundary.ymax]
velocity = 1, 0
"""

# A bench fills up to 2 GB to time the memory, and a quarter of that on a device of 1 GB.
SMALL_MEMORY = {"POCL_MEMORY_LIMIT": "1"}

HAS_MPI = os.environ.get("LBMSIM_HAS_MPI", "1") == "1"
# Open MPI on this machine alone: shared memory between ranks, and loopback for its own messages.
MPIRUN = (
    "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader "
    "--mca btl_vader_single_copy_mechanism none --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1"
).split()


def stop(process):
    """A killed launcher would leave its ranks running."""
    process.send_signal(signal.SIGTERM if process.args[0] == "mpirun" else signal.SIGKILL)


class Lbmsim:
    """`lbmsim("case.ini", "-s", "run.until=1", status=0)` runs the program and checks its exit status."""

    root = ROOT
    cavity = CAVITY

    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        self.program = Path(os.environ.get("LBMSIM", ROOT / "build" / "lbmsim")).resolve()

    def start(self, *arguments, env=None, ranks=1, **options):
        """The running process; `env` adds to the environment."""
        defaults = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        launcher = [*MPIRUN, "-n", str(ranks)] if ranks > 1 else []
        command = [*launcher, self.program, *map(str, arguments)]
        self.processes.append(subprocess.Popen(command, env=os.environ | (env or {}), **(defaults | options)))
        return self.processes[-1]

    def __call__(self, *arguments, status=0, timeout=600, **options):
        with self.start(*arguments, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=timeout)
            finally:
                stop(process)
        assert process.returncode == status, stderr
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def write(self, name, content):
        """Writes text or bytes to a file of the folder, and returns its path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, case, *settings, output="results", status=0, **options):
        """Runs the text of a case with `--set` settings, and returns the results folder."""
        self.write("case.ini", case)
        self("case.ini", "-o", output, *(f"--set={setting}" for setting in settings), status=status, **options)
        return self.folder / output

    def summary(self, folder="results"):
        return json.loads((self.folder / folder / "summary.json").read_text())

    def table(self, path):
        """The rows of a CSV file, as dictionaries of text."""
        with (self.folder / path).open(newline="") as file:
            return list(csv.DictReader(file))


@pytest.fixture
def lbmsim(tmp_path):
    runner = Lbmsim(tmp_path)
    yield runner
    for process in runner.processes:
        stop(process)
