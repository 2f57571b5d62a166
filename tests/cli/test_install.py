"""The installed and the packaged program need nothing from the checkout."""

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
        assert "opencl-icd" in call("dpkg-deb", "--field", package, "Depends")
        call("dpkg-deb", "--extract", package, root)
    lbmsim.program = root / "usr/bin/lbmsim"
    lbmsim("example", "cavity")
    lbmsim("cavity.ini", "-s", "domain.cells=32", "-s", "fluid.reynolds=100")
    assert (lbmsim.folder / "out/cavity/speed.png").exists()
    assert (root / "usr/share/man/man1/lbmsim.1").exists()
