"""`lbmsim kernel`: the source that it prints, and the programs that it exports."""

import re
import shutil
import subprocess
import sys

import pytest


def compare(lbmsim, *options):
    script = lbmsim.root / "tests" / "export" / "compare.py"
    command = [sys.executable, "-B", script, lbmsim.program, lbmsim.folder, *options]
    return subprocess.check_output(command, text=True)


def test_exported_c_matches_the_product(lbmsim):
    assert len(re.findall(r"(velocity|pressure|temperature): ", compare(lbmsim))) == 5


@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
def test_exported_cuda_compiles(lbmsim):
    compare(lbmsim, "--target=cuda", "--only=build")
    assert (lbmsim.folder / "tunnel").exists()


def test_the_state_lies_where_the_opening_comment_says(lbmsim):
    lbmsim.write("case.ini", lbmsim.cavity)
    source = lbmsim("kernel", "case.ini", "--target=c", "-s", "lattice.order=x-slowest").stdout
    place, cell = re.search(r"is state\[(.*)\], where cell = (.*),", source).groups()
    lbmsim.write("flow.c", source)
    lbmsim.write(
        "user.c",
        f"""#define LBM_NO_MAIN
        #include "flow.c"
        int main(void) {{
            static float flow[32][32][5];
            struct lbm lbm;
            int x = 3, y = 20, cell = {cell};
            flow[y][x][1] = 0.05f;
            if (!lbm_open(&lbm)) return 1;
            lbm_write(&lbm, flow[0][0]);
            float uy = 0;
            for (int i = 0; i < VALUES; i++) uy += VELOCITY[i][1] * lbm.state[lbm.step % 2][{place}];
            printf("%.4f", uy);
        }}""",
    )
    subprocess.run(["cc", "user.c", "-lm"], cwd=lbmsim.folder, check=True)
    assert subprocess.check_output(lbmsim.folder / "a.out", text=True) == "0.0500"


def test_a_large_box_exports_as_a_small_file(lbmsim):
    case = lbmsim.root / "tests" / "benchmark" / "cases" / "cube.ini"
    assert len(lbmsim("kernel", case, "--target=c", "-s", "domain.cells=192").stdout) < 100_000


def test_switched_off_branches_are_left_out(lbmsim):
    lbmsim.write("case.ini", lbmsim.cavity)
    for target in ["opencl", "c"]:
        source = lbmsim("kernel", "case.ini", f"--target={target}").stdout
        assert "m[HEAT_FLUX" not in source
        assert "#if HEAT\n" not in source


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        (["lattice.schedule=march"], "only the plain schedule"),
        (["lattice.precision=fixed16"], "fixed16 needs schedule = march"),
        (["domain.cells=1024", "initial.velocity=y, 0"], "lbm_write"),
    ],
)
def test_what_cannot_be_exported_is_refused(lbmsim, settings, reason):
    lbmsim.write("case.ini", lbmsim.cavity)
    result = lbmsim("kernel", "case.ini", "--target=cuda", *(f"--set={setting}" for setting in settings), status=2)
    assert reason in result.stderr
    assert not result.stdout
