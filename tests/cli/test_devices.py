"""Devices that are odd or cannot work, and drivers that fail."""

import signal

import pytest
from conftest import HAS_MPI
from shims import shim
from test_checkpoints import wait_for

SHORT = ["case.ini", "-o", "results", "-s", "run.until=20 steps"]
# PoCL then has two devices, whose names start with these words or, since version 4, with "cpu-minimal" and "cpu".
TWO = {"POCL_DEVICES": "basic pthread"}
FIRST = "@(basic|cpu-minimal)*"
DEFECTS = [
    ({"version": "1.1"}, "OpenCL 1.2"),
    ({"no_compiler": 1}, "no compiler"),
    ({"unavailable": 1}, "not available"),
]


@pytest.fixture(autouse=True)
def case(lbmsim):
    lbmsim.write("case.ini", lbmsim.cavity)


def entries(listing):
    """The text of each device."""
    return listing.replace("\n     ", "; ").splitlines()


def first_of_two(lbmsim, **knobs):
    return TWO | shim(lbmsim, "opencl", device=FIRST, **knobs)


def test_a_gpu_is_the_default(lbmsim):
    first = entries(lbmsim("devices", env=first_of_two(lbmsim, type="gpu")).stdout)[0]
    assert "(default); GPU" in first


def test_an_accelerator_runs_only_if_it_is_named(lbmsim):
    env = first_of_two(lbmsim, type="accelerator")
    first, second = entries(lbmsim("devices", env=env).stdout)
    assert "accelerator" in first
    assert "(default)" in second
    for choice, entry in [([], second), (["-d", "portable"], second), (["-d", "0"], first)]:
        lbmsim("check", *SHORT, *choice, env=env)
        assert lbmsim.summary()["device"] in entry
    assert "--device" in lbmsim(*SHORT, env=shim(lbmsim, "opencl", type="accelerator"), status=3).stderr


@pytest.mark.parametrize(("knobs", "cause"), DEFECTS)
def test_a_device_that_cannot_work_is_passed_over_and_refused_by_name(lbmsim, knobs, cause):
    env = first_of_two(lbmsim, type="gpu", **knobs)
    first, second = entries(lbmsim("devices", env=env).stdout)
    assert "cannot be used" in first
    assert cause in first
    assert "(default)" in second
    stderr = lbmsim(*SHORT, "-d", "0", env=env, status=3).stderr
    assert first.split()[1] in stderr
    assert cause in stderr
    assert not (lbmsim.folder / "results").exists()


def test_with_no_usable_device_the_list_ends_in_a_remedy(lbmsim):
    result = lbmsim("devices", env=shim(lbmsim, "opencl", version="1.0"), status=3)
    assert "cannot be used" in result.stdout
    assert "pocl-opencl-icd" in result.stderr


@pytest.mark.parametrize("how", ["exit", "abort", "assert"])
@pytest.mark.parametrize("where", ["build", "launch", "thread"])
def test_a_driver_that_ends_the_program_gives_a_device_error(lbmsim, where, how):
    stderr = lbmsim(*SHORT, env=shim(lbmsim, "opencl", crash=f"{where}-{how}"), status=3).stderr
    assert stderr.count("kernel compiler") == 1


@pytest.mark.parametrize("ranks", [1, 2] if HAS_MPI else [1])
def test_so_does_a_fatal_error_of_the_real_compiler(lbmsim, ranks):
    env = shim(lbmsim, "opencl", append="#pragma clang __debug llvm_fatal_error")
    stderr = lbmsim(*SHORT, env=env, ranks=ranks, status=3).stderr
    assert "LLVM ERROR" in stderr
    assert "kernel compiler" in stderr


def test_an_abort_from_outside_is_not_blamed_on_the_driver(lbmsim):
    process = lbmsim.start("case.ini", "-o", "results", "-s", "run.until=1e6")
    wait_for(lbmsim.folder / "results/case.ini", process)
    process.send_signal(signal.SIGABRT)
    assert "kernel compiler" not in process.communicate(timeout=120)[1]
    assert process.returncode == -signal.SIGABRT


def test_kernels_that_allow_only_small_groups_still_give_results(lbmsim):
    lbmsim.run(lbmsim.cavity, "run.until=1", output="usual")
    lbmsim.run(lbmsim.cavity, "run.until=1", env=shim(lbmsim, "opencl", group_size=5, kernels="*"))
    assert lbmsim.summary()["results"] == lbmsim.summary("usual")["results"]
    assert (lbmsim.folder / "results/fields.vti").read_bytes() == (lbmsim.folder / "usual/fields.vti").read_bytes()


def test_double_precision_is_chosen_only_where_the_device_has_it(lbmsim):
    weak = ["domain.periodic=x", "fluid.viscosity=1e-3", "boundary.ymax.velocity=0", "fluid.acceleration=1e-3, 0"]
    for name, knobs in (("double", {}), ("single", {"no_double": 1})):
        settings = [*weak, "lattice.dt=1e-3", "run.until=10 steps"]
        summary = lbmsim.summary(lbmsim.run(lbmsim.cavity, *settings, output=name, env=shim(lbmsim, "opencl", **knobs)))
        assert summary["lattice"]["precision"] == name
        assert len(summary["warnings"]) == len(knobs)


def test_means_are_split_at_the_allocation_limit(lbmsim):
    settings = ["domain.cells=256", "run.until=200 steps", "average.from=0", "vtk.fields=mean_velocity, rms_pressure"]
    lbmsim.run(lbmsim.cavity, *settings, output="whole")
    lbmsim.run(lbmsim.cavity, *settings, env=shim(lbmsim, "opencl", max_alloc=256 * 256 * 4 * 6))
    assert (lbmsim.folder / "results/fields.vti").read_bytes() == (lbmsim.folder / "whole/fields.vti").read_bytes()
