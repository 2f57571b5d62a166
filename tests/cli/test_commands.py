"""The command line, and the commands that run nothing."""

import pytest
from conftest import HAS_MPI


def test_help_names_every_command_and_option(lbmsim):
    text = lbmsim("--help").stdout
    for word in "check example devices kernel --set --output --device --resume --overwrite --shard --quiet".split():
        assert word in text
    assert max(map(len, text.splitlines())) <= 80


def test_help_of_a_command_shows_only_its_options(lbmsim):
    text = lbmsim("kernel", "--help").stdout
    assert "--target" in text
    assert "--resume" not in text


def test_version(lbmsim):
    assert lbmsim("--version").stdout.startswith("lbmsim 0.")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "name a case file"),
        ("chek case.ini", '"chek" is neither a command nor a file'),
        ("missing.ini", "missing.ini"),
        ("check", "usage: lbmsim check CASE.ini"),
        ("case.ini fluid.reynolds=4", "-s KEY=VALUE"),
        ("case.ini --fast", "--fast"),
        ("case.ini -o", "-o"),
        ("case.ini --output=", "-o needs"),
        ("devices --resume", "--resume does not apply"),
        ("case.ini --resume --overwrite", "choose one"),
        ("case.ini --shard 1/2", "needs -o"),
        ("case.ini -o x --shard 0/2", "from 1 to N"),
        ("case.ini -o x --shard 3/2", "from 1 to N"),
        ("case.ini -o x --shard 1/2", "has no [sweep]"),
        ("case.ini -o x --shard 1/2 --overwrite", "other shards"),
        ("case.ini -s fluid.reynods=4", "reynolds"),
        ("kernel case.ini --target fortran", "opencl|c|cuda"),
        ("example cavty", "no example"),
    ],
)
def test_bad_usage_exits_2_and_writes_nothing(lbmsim, arguments, cause):
    lbmsim.write("case.ini", lbmsim.cavity)
    result = lbmsim(*arguments.split(), status=2)
    assert cause in result.stderr
    assert result.stdout == ""
    assert [path.name for path in lbmsim.folder.iterdir()] == ["case.ini"]


def test_devices_marks_one_default(lbmsim):
    assert lbmsim("devices").stdout.count("(default)") == 1


@pytest.mark.parametrize("command", ["devices", "case.ini"])
def test_no_platform_exits_3_with_a_remedy(lbmsim, command):
    lbmsim.write("case.ini", lbmsim.cavity)
    (lbmsim.folder / "none").mkdir()
    assert "pocl" in lbmsim(command, status=3, env={"OCL_ICD_VENDORS": "none"}).stderr.lower()
    assert not (lbmsim.folder / "out").exists()


def test_a_grid_too_large_is_refused_with_a_size_that_fits(lbmsim):
    lbmsim.write("case.ini", lbmsim.cavity)
    result = lbmsim("case.ini", "-s", "domain.cells=20000", status=3, env={"POCL_MEMORY_LIMIT": "1"})
    assert "fit" in result.stderr
    assert not (lbmsim.folder / "out").exists()


def test_kernel_prints_source(lbmsim):
    lbmsim.write("case.ini", lbmsim.cavity)
    assert "kernel" in lbmsim("kernel", "case.ini").stdout


def test_a_full_standard_output_exits_4(lbmsim):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        lbmsim("--help", status=4, stdout=full)


def test_check_describes_and_writes_only_with_a_folder(lbmsim):
    lbmsim.write("case.ini", lbmsim.cavity)
    text = lbmsim("check", "case.ini").stdout
    for part in ["32 x 32 cells", "Re 100", "ymax: moving wall", "xmin: wall", "of memory", "disk"]:
        assert part in text
    assert not (lbmsim.folder / "out").exists()
    for _ in range(2):
        lbmsim("check", "case.ini", "-o", "results")
    assert lbmsim.summary()["status"] == "checked"
    assert (lbmsim.folder / "results/geometry.png").exists()


def test_every_example_is_whole_where_it_is_copied(lbmsim):
    names = [line.split()[0] for line in lbmsim("example").stdout.splitlines()]
    assert sorted(names) == sorted(path.stem for path in (lbmsim.root / "configs").glob("*.ini"))
    for name in names:
        lbmsim("example", name)
        assert "../" not in (lbmsim.folder / f"{name}.ini").read_text()
        if "data/geometry" in (lbmsim.root / f"configs/{name}.ini").read_text():
            lbmsim("check", f"{name}.ini")


def test_an_example_replaces_no_file(lbmsim):
    mine = lbmsim.write("cavity.ini", "mine")
    assert "exists" in lbmsim("example", "cavity", status=2).stderr
    assert mine.read_text() == "mine"


def test_a_launcher_that_mpi_does_not_know_is_refused(lbmsim):
    """Otherwise each of its processes would run the whole case."""
    lbmsim.write("case.ini", lbmsim.cavity)
    launched = {"SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": "0", "OMPI_MCA_ess_singleton_isolated": "1"}
    launched |= {"OMPI_MCA_btl": "self", "OMPI_MCA_pml": "ob1"}
    stderr = lbmsim("check", "case.ini", env=launched, status=2).stderr
    assert ("MPI has joined 1" if HAS_MPI else "built without MPI") in stderr
    assert "lattice" in lbmsim("check", "case.ini", "--alone", env=launched).stdout
