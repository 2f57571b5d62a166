"""Runs the commands that the manual shows, page by page, in an empty folder.

An `ini` block that starts with a comment naming a file is saved under that name. Every `lbmsim` command in an `sh`
block is run as written, and one that is still going after a moment is stopped as a user might stop it. One under
an MPI launcher is cut down to a few steps on two ranks. A command that starts a script of the repository must name one
that exists.
"""

import re
import shlex
import signal
import subprocess

import pytest
from conftest import HAS_MPI, ROOT

PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
PATIENCE_SECONDS = 2


def commands_in(block):
    for line in block.replace("\\\n", " ").splitlines():
        for command in line.split("&&"):
            if words := shlex.split(command, comments=True):
                yield words


def run(lbmsim, arguments):
    target = arguments.index(">") if ">" in arguments else len(arguments)
    with lbmsim.start(*arguments[:target]) as process:
        try:
            stderr = process.communicate(timeout=None if arguments[0] in ("check", "example") else PATIENCE_SECONDS)[1]
        except subprocess.TimeoutExpired:
            process.terminate()
            stderr = process.communicate()[1]
    assert process.returncode in (0, 128 + signal.SIGTERM, -signal.SIGTERM), f"{arguments}: {stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_work_as_shown(lbmsim, page):
    for name in ["configs", "data"]:
        (lbmsim.folder / name).symlink_to(ROOT / name)
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
        if language == "ini" and (name := re.match(r"[#;] *([\w-]+\.ini)", block)):
            lbmsim.write(name[1], block)
        for program, *arguments in commands_in(block) if language == "sh" else []:
            if program in ("lbmsim", "build/lbmsim"):
                run(lbmsim, arguments)
            elif program in ("mpirun", "srun"):
                short = ["--set=domain.cells=32", "--set=run.until=4 steps"]
                lbmsim(*arguments[arguments.index("lbmsim") + 1 :], *short, ranks=2 if HAS_MPI else 1)
            elif "/" in program and "=" not in program and not program.startswith((".venv", "build")):
                assert (ROOT / program).exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
