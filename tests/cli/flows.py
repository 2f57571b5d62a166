"""Cases whose first frame is known exactly, and readers for pictures and field files."""

import numpy as np
from PIL import Image

# 48 x 32 cells of side 1/16, from (-1, 5).
RAMP = """\
[domain]
size = 3, 2
origin = -1, 5
cells = 48

[fluid]
viscosity = 0.05
density = 2

[initial]
velocity = x, 2 * (y - 5)

[run]
until = 12 steps
"""

# 24 x 16 x 12 cells of side 1/8, from (-1, 5, 2).
RAMP_3D = """\
[domain]
size = 3, 2, 1.5
origin = -1, 5, 2
cells = 24

[fluid]
viscosity = 0.1

[initial]
velocity = x, 2 * (y - 5), x + y - z - 3

[run]
until = 2 steps
"""


def ramp():
    """The initial velocity of RAMP, indexed [z, y, x, component]."""
    y, x = np.meshgrid(5 + (np.arange(32) + 0.5) / 16, -1 + (np.arange(48) + 0.5) / 16, indexing="ij")
    return np.stack([x, 2 * (y - 5)], axis=-1)[None]


def ramp_3d():
    z, y, x = np.meshgrid(*(low + (np.arange(n) + 0.5) / 8 for low, n in [(2, 12), (5, 16), (-1, 24)]), indexing="ij")
    return np.stack([x, 2 * (y - 5), x + y - z - 3], axis=-1)


def pixels(path):
    """Indexed [row from the top, column, channel]."""
    with Image.open(path) as image:
        assert image.mode == "RGB"
        return np.array(image).astype(int)


def note(path, key):
    """The numbers in one of a picture's text chunks."""
    with Image.open(path) as image:
        return tuple(map(float, image.info[key].split()))


def files(folder):
    """Every file's bytes by its path, but for those that hold timings or paths."""
    skipped = {"summary.json", "case.ini"}
    found = [path for path in folder.rglob("*") if path.is_file() and path.name not in skipped]
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}
