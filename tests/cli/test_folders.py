"""Results folders lose nothing of the user's."""

import pytest

SHORT = ["case.ini", "-s", "run.until=20 steps"]


@pytest.fixture(autouse=True)
def case(lbmsim):
    return lbmsim.write("case.ini", lbmsim.cavity)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_runs_started_together_get_a_folder_each(lbmsim):
    processes = [lbmsim.start(*SHORT) for _ in range(4)]
    for process in processes:
        assert process.communicate(timeout=120)[0].startswith("finished")
    assert sorted(path.name for path in (lbmsim.folder / "out").iterdir()) == ["case", "case-2", "case-3", "case-4"]


def test_a_folder_with_results_is_refused_and_untouched(lbmsim):
    lbmsim(*SHORT, "-o", "results")
    before = contents(lbmsim.folder / "results")
    assert "--overwrite" in lbmsim(*SHORT, "-o", "results", status=2).stderr
    lbmsim("check", "case.ini", "-o", "results", status=2)
    lbmsim(*SHORT, "-o", "results", "--overwrite", "-s", "fluid.reynolds=-1", status=2)
    assert contents(lbmsim.folder / "results") == before


def test_overwrite_removes_only_what_lbmsim_wrote(lbmsim):
    lbmsim(*SHORT, "-o", "results", "-s", "image.old.every=10 steps", "-s", "vtk.every=10 steps")
    mine = ["notes.txt", "figure.png", "old/best.png"]
    for name in mine:
        lbmsim.write(f"results/{name}", "mine")
    lbmsim(*SHORT, "-o", "results", "--overwrite")
    lbmsim(*SHORT, "-o", "fresh")
    after = contents(lbmsim.folder / "results")
    assert set(after) == set(contents(lbmsim.folder / "fresh")) | set(mine)
    assert all(after[name] == b"mine" for name in mine)


@pytest.mark.parametrize("flags", [[], ["--overwrite"], ["--resume"]])
def test_the_users_own_case_file_is_never_replaced(lbmsim, case, flags):
    assert "did not write" in lbmsim(*SHORT, "-o", ".", *flags, status=2).stderr
    assert case.read_text() == lbmsim.cavity


def test_a_run_may_follow_a_check_in_its_folder(lbmsim):
    lbmsim("check", "case.ini", "-o", "results")
    lbmsim(*SHORT, "-o", "results")
    assert lbmsim.summary()["status"] == "finished"


def test_a_folder_in_use_is_refused(lbmsim):
    first = lbmsim.start("case.ini", "-o", "results", "-s", "run.until=1e6")
    assert any(line.startswith("results") for line in first.stderr)
    for flag in ["--resume", "--overwrite"]:
        assert "another run" in lbmsim("case.ini", "-o", "results", flag, status=2).stderr


def test_a_folder_that_cannot_be_made_exits_4(lbmsim):
    assert "case.ini/results" in lbmsim(*SHORT, "-o", "case.ini/results", status=4).stderr


def test_resume_takes_the_cases_newest_folder(lbmsim):
    lbmsim(*SHORT)
    lbmsim(*SHORT, "-s", "checkpoint.final=yes", "-s", "fluid.reynolds=50")
    lbmsim.write("case-3.ini", lbmsim.cavity)
    lbmsim("case-3.ini", "-s", "run.until=20 steps")
    lbmsim("case.ini", "--resume", "-s", "run.until=30 steps")
    assert [lbmsim.summary(f"out/{name}")["steps"] for name in ["case", "case-2", "case-3"]] == [20, 30, 20]
    assert lbmsim.summary("out/case-2")["reference"]["reynolds"] == pytest.approx(50)
