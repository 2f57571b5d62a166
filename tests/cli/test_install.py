"""The installed and the packaged program need nothing from the checkout."""

import os
import subprocess

import pytest


def call(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("way", ["install", "DEB"])
def test_an_installed_program_runs_an_example(lbmsim, tmp_path_factory, way):
    build, root = lbmsim.program.parent, tmp_path_factory.mktemp("root")
    if way == "install":
        call("cmake", "--install", build, "--prefix", root / "usr")
    else:
        call("cpack", "--config", build / "CPackConfig.cmake", "-G", "DEB", "-B", root)
        (package,) = root.glob("*.deb")
        depends = call("dpkg-deb", "--field", package, "Depends")
        assert "opencl-icd" in depends
        assert "libglib2.0-0 (>= 2.68)" in depends
        call("dpkg-deb", "--extract", package, root)
    lbmsim.program = root / "usr/bin/lbmsim"
    lbmsim("example", "cavity")
    lbmsim("cavity.ini", "-s", "domain.cells=32", "-s", "fluid.reynolds=100")
    assert (lbmsim.folder / "out/cavity/speed.png").exists()
    assert (root / "usr/share/man/man1/lbmsim.1").exists()


# A system without Oclgrind, on which a package is installed once the folder has a file of its name.
SYSTEM = {
    "sudo": 'exec "$@"',
    "dpkg-query": '[ -e "$4" ] && echo installed',
    "apt-cache": '[ "$2" = oclgrind ] || echo "  Candidate: 1.0"',
    "apt-get": """case "$*" in
        indextargets) echo Packages ;;
        *update) echo update >>log ;;
        *oclgrind*) exit 100 ;;
        *) shift 4; touch "$@" ;;
    esac""",
    "python3": "exit 9",
}


def test_run_sh_installs_what_the_release_has(lbmsim):
    for name, script in SYSTEM.items():
        lbmsim.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
    env = os.environ | {"PATH": f"{lbmsim.folder}/bin:{os.environ['PATH']}", "LBMSIM_VENV": "venv"}
    for _ in range(2):
        result = subprocess.run([lbmsim.root / "run.sh", "test"], cwd=lbmsim.folder, env=env, capture_output=True)
        assert result.returncode == 9
        assert b"cannot be installed here: oclgrind\n" in result.stderr
    assert (lbmsim.folder / "libcmocka-dev").exists()
    assert (lbmsim.folder / "log").read_text() == "update\n"
