"""Processes that write one file do so under locks, as NFS needs."""

import pytest
from conftest import HAS_MPI
from shims import shim

SWEEP = ["-s", "run.until=20 steps", "-s", "sweep.fluid.reynolds=50, 100"]
SHARED_FILES = ["run.until=20 steps", "checkpoint.final=yes", "array.fields=speed"]
needs_mpi = pytest.mark.skipif(not HAS_MPI, reason="built without MPI")


def mounted(lbmsim, kind, options, **knobs):
    """The test's folder is such a mount, between one above it and one whose name starts alike."""
    lbmsim.write("case.ini", lbmsim.cavity)
    table = f"a / nfs nolock 0 0\nb {lbmsim.folder} {kind} {options} 0 0\nc {lbmsim.folder}/res nfs nolock 0 0\n"
    return shim(lbmsim, "nfs", mounts=lbmsim.write("mounts", table), **knobs)


@pytest.mark.parametrize(("kind", "knobs"), [("nfs4", {"strict": 1}), ("lustre", {"no_locks": 1})])
def test_shards_share_a_folder_under_locks_or_where_none_are_needed(lbmsim, kind, knobs):
    env = mounted(lbmsim, kind, "rw,local_lock=none", **knobs)
    for shard in [lbmsim.start("case.ini", *SWEEP, "-o", "results", f"--shard={i}/2", env=env) for i in (1, 2)]:
        stderr = shard.communicate(timeout=120)[1]
        assert shard.returncode == 0, stderr
    assert len(lbmsim.table("results/sweep.csv")) == 2


@pytest.mark.parametrize(
    ("options", "knobs", "cause"),
    [("rw,nolock", {}, "nolock"), ("rw,local_lock=posix", {}, "local_lock"), ("rw", {"no_locks": 1}, "locks fail")],
)
def test_nfs_without_locks_is_refused_to_shards_alone(lbmsim, options, knobs, cause):
    env = mounted(lbmsim, "nfs", options, **knobs)
    assert cause in lbmsim("case.ini", *SWEEP, "-o", "results", "--shard=1/2", env=env, status=4).stderr
    lbmsim("case.ini", *SWEEP, "-o", "results", env=env)


@needs_mpi
@pytest.mark.parametrize(("compress", "knob"), [("no", "strict"), ("yes", "strict"), ("no", "no_locks")])
def test_ranks_lock_the_pages_that_they_write_and_need_no_locks_on_one_machine(lbmsim, compress, knob):
    settings = [*SHARED_FILES, f"vtk.compress={compress}"]
    usual = lbmsim.run(lbmsim.cavity, *settings, ranks=2, output="usual")
    results = lbmsim.run(lbmsim.cavity, *settings, ranks=2, env=mounted(lbmsim, "nfs", "rw", **{knob: 1}))
    for name in ["fields.vti", "speed.npy", "checkpoint.bin"]:
        assert (results / name).read_bytes() == (usual / name).read_bytes()
