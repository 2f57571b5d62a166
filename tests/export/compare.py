"""Exports each case in this folder, compiles and runs it, and compares its flow with lbmsim's own."""

import argparse
import math
import re
import subprocess
import sys
import tempfile
from array import array
from pathlib import Path

CASES = sorted(Path(__file__).resolve().parent.glob("*.ini"))
COMPILERS = {
    "c": ["cc", "-std=c11", "-O1", "-fopenmp", "-Wall", "-Werror"],
    "cuda": ["nvcc", "-O2", "-Werror=all-warnings"],
}
COLUMNS = {"velocity": [0, 1, 2], "pressure": [3], "temperature": [4]}
TOLERANCE = 1e-4  # of a field's range


def export(program: Path, case: Path, target: str) -> str:
    return subprocess.check_output([program, "kernel", case, f"--target={target}"], text=True)


def build(source: str, target: str, executable: Path) -> None:
    path = executable.with_suffix(".c" if target == "c" else ".cu")
    path.write_text(source, encoding="utf-8")
    subprocess.run([*COMPILERS[target], path, "-lm", "-o", executable], check=True)


def differences(program: Path, case: Path, source: str, executable: Path, options: list[str]) -> dict[str, float]:
    """The largest in each field, over the field's range. Units and types are taken from the opening comment."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        subprocess.run([program, case, "--quiet", f"--output={folder / 'own'}", *options], check=True)
        subprocess.run([executable, re.findall(r"takes (\d+) steps", source)[0], folder / "flow"], check=True)
        flow = array("d" if "A flow is double" in source else "f", (folder / "flow").read_bytes())
        cells = [flow[n : n + 5] for n in range(0, len(flow), 5)]
        found = {}
        for name, scale, offset in re.findall(r"(\w+) = (\S+) \* value \+ (\S+)", source):
            own = array("f", (folder / "own" / f"{name}.npy").read_bytes().split(b"\n", 1)[1])
            columns = COLUMNS[name][: len(own) // len(cells)]
            exported = [float(scale) * cell[k] + float(offset) * any(cell) for cell in cells for k in columns]
            gaps = [abs(a - b) for a, b in zip(own, exported, strict=True)]
            found[name] = max(gaps) / (max(own) - min(own)) if math.isfinite(sum(gaps)) else math.inf
        return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built lbmsim")
    parser.add_argument("folder", type=Path, help="for the exported programs")
    parser.add_argument("--target", choices=list(COMPILERS), default="c")
    parser.add_argument("--device", help="as for lbmsim")
    parser.add_argument("--only", choices=["build", "run"], help="where the GPU's machine has no compiler")
    arguments = parser.parse_args()
    program, failed = arguments.program.resolve(), False
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for case in CASES:
        source, executable = export(program, case, arguments.target), arguments.folder.resolve() / case.stem
        if arguments.only != "run":
            build(source, arguments.target, executable)
        if arguments.only != "build":
            options = [f"--device={arguments.device}"] if arguments.device else []
            for name, difference in differences(program, case, source, executable, options).items():
                print(f"{case.stem} {name}: {difference:.1e}{' FAILED' if difference > TOLERANCE else ''}")
                failed |= difference > TOLERANCE
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
