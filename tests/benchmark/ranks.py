"""Times a cavity on one process and on several MPI ranks of this machine, with each rank's memory and ghost traffic."""

import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path

CASE = Path(__file__).resolve().parent / "cases" / "cube.ini"
# Each process reports its own peak memory, in kilobytes.
MEASURED = (
    "import resource, subprocess, sys; status = subprocess.call(sys.argv[1:]); "
    "print('peak', resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(status)"
)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("program", type=Path, help="the built lbmsim")
    add("--device", default="0", help="as for lbmsim")
    add("--cells", type=int, default=256, help="along each side")
    add("--steps", type=int, default=96)
    add("--ranks", type=int, nargs="+", default=[2])
    add("--repeats", type=int, default=3, help="runs of which the median counts")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting for every run")
    add("--launcher", type=shlex.split, default=["mpirun"], metavar="COMMAND", help="takes -n RANKS")
    add("--wrap", type=shlex.split, default=[], metavar="COMMAND", help="put before each command: 'chrt -r 1'")
    return parser.parse_args()


def run(arguments: argparse.Namespace, ranks: int) -> tuple[float, str]:
    launcher = [*arguments.launcher, "-n", str(ranks)] if ranks > 1 else []
    settings = [f"domain.cells={arguments.cells}", f"run.until={arguments.steps} steps", *arguments.set]
    with tempfile.TemporaryDirectory() as folder:
        command = [*arguments.wrap, *launcher, "python3", "-c", MEASURED, arguments.program.resolve(), CASE, "--quiet"]
        command += [f"--device={arguments.device}", f"--output={folder}", *(f"--set={item}" for item in settings)]
        environment = os.environ | {"G_MESSAGES_DEBUG": "all"}
        output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
        summary = json.loads((Path(folder) / "summary.json").read_text(encoding="utf-8"))
    peak = max(map(int, re.findall(r"peak (\d+)", output))) * 1024 / 1e6
    memory = f"a rank has {summary['lattice']['device_bytes'] / 1e6:,.0f} MB on the device, and peaks at {peak:,.0f} MB"
    return summary["mlups"], "\n    ".join([memory, *re.findall("ghosts of .*", output)[:1]])


def main() -> None:
    arguments = parse_arguments()
    counts = [1, *arguments.ranks]
    # They alternate, so that a busy machine slows them all alike.
    rounds = [[run(arguments, ranks) for ranks in counts] for _ in range(arguments.repeats)]
    speeds = [statistics.median(speed for speed, _ in runs) for runs in zip(*rounds, strict=True)]
    for ranks, speed, (_, details) in zip(counts, speeds, rounds[-1], strict=True):
        print(f"-n {ranks}: {speed:,.0f} MLUPS, {speed / speeds[0]:.0%} of one process; {details}", flush=True)


if __name__ == "__main__":
    main()
