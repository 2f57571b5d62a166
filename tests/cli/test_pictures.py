"""Pictures, decoded and compared with the flows that they show."""

import shutil
import subprocess

import numpy as np
import pytest
from flows import RAMP, RAMP_3D, files, note, pixels, ramp, ramp_3d
from PIL import Image

GRAY = "colormap = gray\nevery = 100 steps\n"
BODY_GREY = (180, 180, 180)

# The speed grows with the distance from (0.5, 6.25, 2.75), so its isosurfaces are spheres.
BALL = RAMP_3D.replace("x, 2 * (y - 5), x + y - z - 3", "x - 0.5, y - 6.25, z - 2.75")

# The lid starts gently, so later frames need a wider scale than the first ones.
SPIN_UP = ["boundary.ymax.modulation=min(t / 2, 1)", "image.a.every=20 steps", "image.a.animate=yes"]


def levels(values, low, high):
    return np.clip((values - low) / (high - low) * 256 - 0.5, 0, 255)


def plot_area(picture):
    """The part within the frame: the first two upright lines of ink that are over half as long as the longest."""
    ink = (picture == (0x22, 0x24, 0x28)).all(axis=2)
    left, right = np.flatnonzero(ink.sum(axis=0) > ink.sum(axis=0).max() / 2)[:2]
    rows = np.flatnonzero(ink[:, left] & ink[:, right] & ink[:, left:right].all(axis=1))
    return picture[rows[0] + 1 : rows[1], left + 1 : right]


def first_frame(lbmsim, case, keys):
    return lbmsim.run(f"{case}[image.a]\n{keys}") / "a" / "000000.png"


def test_bare_has_a_pixel_a_cell_with_y_up(lbmsim):
    picture = pixels(first_frame(lbmsim, RAMP, GRAY + "bare = yes\nrange = 1, 4"))
    assert picture[::-1, :, 0] == pytest.approx(levels(np.linalg.norm(ramp()[0], axis=-1), 1, 4), abs=0.6)


def test_figure_puts_each_value_at_its_place(lbmsim):
    picture = pixels(first_frame(lbmsim, RAMP, GRAY + "range = 0, 5\nwidth = 700\nregion = 0, 5.5, 2, 7"))
    assert picture.shape[1] == 700
    plot = plot_area(picture)[::-1, :, 0]
    assert plot.shape[1] / plot.shape[0] == pytest.approx(2 / 1.5, rel=0.01)
    y, x = np.meshgrid(*((np.arange(n) + 0.5) / n for n in plot.shape), indexing="ij")
    assert np.abs(plot - levels(np.hypot(2 * x, 2 * (0.5 + 1.5 * y)), 0, 5)).max() < 1


def test_signed_fields_are_neutral_at_zero_even_on_a_lopsided_range(lbmsim):
    keys = "field = ux\nbare = yes\nevery = 100 steps\n"
    results = lbmsim.run(f"{RAMP}[image.a]\n{keys}[image.b]\n{keys}range = -1, 2\n")
    low, high = note(results / "a" / "000000.png", "Range")
    assert low == -high
    for name in "ab":
        row = pixels(results / name / "000000.png")[0]
        assert row[15:17].min() > 235
        assert row[0, 2] > row[0, 0] + 40
        assert row[-1, 0] > row[-1, 2] + 40


@pytest.mark.parametrize(("plane", "cells"), [("x = 0.3", np.s_[:, :, 10]), ("y = 6.3", np.s_[:, 10]), ("z", np.s_[6])])
def test_slices_on_every_axis(lbmsim, plane, cells):
    picture = pixels(first_frame(lbmsim, RAMP_3D, f"{GRAY}bare = yes\nfield = uz\nrange = -4, 4\nslice = {plane}"))
    assert picture[::-1, :, 0] == pytest.approx(levels(ramp_3d()[cells][..., 2], -4, 4), abs=0.6)


@pytest.mark.parametrize(("up", "shape"), [("z", (1.5, 3)), ("x", (3, 1.5))])
def test_a_figure_lies_between_the_cells_and_has_any_axis_up(lbmsim, up, shape):
    keys = f"{GRAY}field = uz\nrange = -3, 4\nslice = y = 6.26\nup = {up}\ntitle = none"
    plot = plot_area(pixels(first_frame(lbmsim, RAMP_3D, keys)))[::-1, :, 0]
    rows, columns = np.meshgrid(
        *((np.arange(n) + 0.5) / n * side for n, side in zip(plot.shape, shape, strict=True)), indexing="ij"
    )
    x, z = (columns - 1, rows + 2) if up == "z" else (rows - 1, columns + 2)
    assert np.abs(plot - levels(x + 6.26 - z - 3, -3, 4)).max() < 1


def test_a_body_has_its_true_outline_between_cells(lbmsim):
    disc = "[body.disc]\nshape = circle\ncenter = 0.52, 6.27\nradius = 0.4\n"
    plot = plot_area(pixels(first_frame(lbmsim, RAMP + disc, "every = 100 steps")))[::-1]
    y, x = (np.indices(plot.shape[:2]) + 0.5) * 3 / plot.shape[1]
    cells_outside = (np.hypot(x - 1.52, y - 1.27) - 0.4) * 16
    grey = (plot == BODY_GREY).all(axis=2)
    assert grey[cells_outside < -0.15].all()
    assert not grey[cells_outside > 0.05].any()


def test_range_ignores_the_corners_of_the_lid(lbmsim):
    results = lbmsim.run(lbmsim.cavity, "image.a.field=vorticity", "array.fields=vorticity")
    vorticity = np.abs(np.load(results / "vorticity.npy"))
    high = note(results / "a.png", "Range")[1]
    assert np.quantile(vorticity, 0.8) < high < vorticity.max() / 2


def test_a_field_of_zeros_has_a_scale_and_no_streamlines(lbmsim):
    results = lbmsim.run(lbmsim.cavity, "run.until=2 steps", "image.a.every=5 steps", "image.a.streamlines=yes")
    assert (plot_area(pixels(results / "a" / "000000.png")) == (0x44, 0x01, 0x54)).all()


def test_a_small_pressure_on_a_large_one_keeps_its_shades(lbmsim):
    channel = ["boundary.xmax.type=outlet", "boundary.xmax.pressure=1e8", "initial.pressure=1e8 + x / 2"]
    results = lbmsim.run(f"{RAMP}[image.a]\n{GRAY}bare = yes\nfield = pressure\nrange = 1e8 - 1, 1e8 + 1", *channel)
    row = pixels(results / "a" / "000000.png")[5, :, 0]
    assert row == pytest.approx(levels(ramp()[0, 0, :, 0] / 2, -1, 1), abs=1)


def test_a_series_has_one_scale_that_suits_the_developed_flow(lbmsim):
    settings = [*SPIN_UP, "run.until=3", "image.a.bare=yes", "image.a.colormap=gray", "array.every=20 steps"]
    results = lbmsim.run(lbmsim.cavity, *settings, "array.fields=speed")
    frames = sorted((results / "a").iterdir())
    assert len(frames) == lbmsim.summary()["steps"] // 20 + 1
    assert {note(path, "Range") for path in [*frames, results / "a.png"]} == {(0, 1)}
    for path in frames:
        speed = np.load(results / "arrays" / f"speed-{path.stem}.npy")[0, ::-1, :, 0]
        assert pixels(path)[..., 0] == pytest.approx(levels(speed, 0, 1), abs=0.6)
    assert not (results / ".a-values").exists()

    with Image.open(results / "a-animated.png") as animation:
        assert (animation.n_frames, animation.info["loop"]) == (len(frames), 0)
        for number, path in enumerate(frames):
            animation.seek(number)
            assert np.array_equal(animation.convert("RGB"), pixels(path))


def test_an_extended_series_equals_an_unbroken_one(lbmsim):
    settings = [*SPIN_UP, "image.a.width=300", "image.a.streamlines=yes", "vtk.every=30 steps", "array.every=50 steps"]
    settings += ["history.every=10 steps", "checkpoint.final=yes"]
    unbroken = lbmsim.run(lbmsim.cavity, *settings, "run.until=300 steps", output="unbroken")
    extended = lbmsim.run(lbmsim.cavity, *settings, "run.until=110 steps")
    early_range = note(extended / "a" / "000001.png", "Range")
    lbmsim("case.ini", "-o", extended, "--resume", "--set=run.until=300 steps")
    assert note(extended / "a" / "000001.png", "Range") != early_range
    ours = {name: data for name, data in files(unbroken).items() if name.startswith(("a", "fields"))}
    assert len(ours) > 40
    assert {name: data for name, data in files(extended).items() if name.startswith(("a", "fields"))} == ours


def view(lbmsim, case, keys):
    """A bare 3D view, and where in it the surface shows: all else is grey."""
    picture = pixels(first_frame(lbmsim, case, f"view = 3d\nbare = yes\nwidth = 240\nevery = 100 steps\n{keys}"))
    return picture, np.ptp(picture, axis=2) > 12


@pytest.mark.parametrize(
    ("field", "camera", "center", "across"), [("speed", "0, 0", (1.5, 0.75), 3), ("velocity", "0, 90", (1.5, 0.75), 3)]
)
def test_an_isosurface_has_its_size_and_place(lbmsim, field, camera, center, across):
    picture, surface = view(lbmsim, BALL, f"field = {field}\nlevel = 0.5\ncamera = {camera}\nrange = 0, 1")
    scale = picture.shape[1] / across
    rows, columns = np.nonzero(surface)
    assert (np.array([columns.mean(), rows.mean()]) + 0.5) / scale == pytest.approx(center, abs=0.02)
    assert np.sqrt(surface.sum() / np.pi) / scale == pytest.approx(0.5, abs=0.02)
    # It is coloured by its speed, which is the teal in the middle of viridis, and lit from above.
    red, green, blue = np.median(picture[surface], axis=0)
    assert (red / green, blue / green) == pytest.approx((0x21 / 0x90, 0x8D / 0x90), abs=0.08)
    shade = picture[..., 1][surface]
    assert shade[rows < rows.mean()].mean() > shade[rows > rows.mean()].mean() + 10


@pytest.mark.parametrize(("settings", "gravity"), [("up = z", 0), ("", -1)])
def test_z_may_be_up(lbmsim, settings, gravity):
    case = BALL.replace("z - 2.75", "z - 2.9").replace("[fluid]", f"[fluid]\nacceleration = 0, 0, {gravity}")
    picture, surface = view(lbmsim, case, f"field = speed\nlevel = 0.5\ncamera = 0, 0\n{settings}")
    assert picture.shape[:2] == (120, 240)
    assert (np.nonzero(surface)[0].mean() + 0.5) / 80 == pytest.approx(3.5 - 2.9, abs=0.02)


def test_streamlines_in_3d_follow_the_flow(lbmsim):
    """They are circles, so each has one speed, and one colour at one distance from the axis."""
    whirl = RAMP_3D.replace("x, 2 * (y - 5), x + y - z - 3", "6 - y, x - 0.5, 0")
    picture, lines = view(lbmsim, whirl, "streamlines = yes\ncamera = 0, 0\nrange = 0, 2")
    rows, columns = np.indices(lines.shape) + 0.5
    radius, angle = np.hypot(rows - 80, columns - 120), np.arctan2(rows - 80, columns - 120)
    rings = [np.histogram(radius[lines & (angle * side > 0)], bins=38, range=(0, 76))[0] for side in (1, -1)]
    assert sum(rings[0]) > 500
    assert np.corrcoef(*rings)[0, 1] > 0.98
    redness = picture[..., 0] - picture[..., 1]
    assert redness[lines & (radius < 30)].mean() > redness[lines & (radius > 70)].mean() + 20


def test_a_plate_thinner_than_a_cell_hides_what_is_behind_it(lbmsim):
    plate = "[body.plate]\nshape = box\nmin = -0.5, 5.4, 3.37\nmax = 0.4, 6.9, 3.38\n"
    _, surface = view(lbmsim, BALL + plate, "field = speed\nlevel = 0.45\ncamera = 0, 0")
    assert not surface[:, :112].any()
    assert surface[:, 124:].sum() > 1200


def test_a_sweep_has_a_contact_sheet_on_one_scale(lbmsim):
    sweep = "[parameters]\nu = 1\n[sweep]\nu = 1, 0.25\n[image.a]\ncolormap = turbo\n"
    results = lbmsim.run(lbmsim.cavity.replace("velocity = 1", "velocity = u") + sweep, "run.until=200 steps")
    sheet = pixels(results / "sweep-a.png")
    tiles = sheet[60:280]
    red = tiles[..., 0] > tiles[..., 2] + 100
    half = sheet.shape[1] // 2
    assert red[:, :half].sum() > 200
    assert not red[:, half:].any()
    assert note(results / "point-0002" / "a.png", "Range")[1] < 0.3


def test_a_second_sheet_is_not_another_images_first(lbmsim):
    images = "[image.a]\nbare = yes\n[image.a-2]\nbare = yes\n[vtk]\nfields = none\n"
    results = lbmsim.run(lbmsim.cavity + images, "run.until=2 steps", "sweep.fluid.reynolds=linspace(10, 20, 101)")
    heights = {path.name: len(pixels(path)) for path in results.glob("sweep-*")}
    assert heights["sweep-a.png"] == heights["sweep-a-2.png"] > heights["sweep-a.2.png"] == heights["sweep-a-2.2.png"]


@pytest.mark.skipif(not shutil.which("pngcheck"), reason="pngcheck is not installed")
def test_pngcheck_accepts_every_kind_of_picture(lbmsim):
    images = (
        "[image.a]\nevery = 1 steps\nanimate = yes\nstreamlines = yes\n[image.b]\nbare = yes\n[image.c]\nview = 3d\n"
    )
    lbmsim.run(f"{RAMP_3D}{images}[image.d]\nwidth = 64\n[line.e]\nfrom = 0, 5, 2\nto = 1, 6, 3\n")
    lbmsim("check", "case.ini", "-o", "checked")
    pictures = list(lbmsim.folder.rglob("*.png"))
    assert {"a-animated", "b", "c", "d", "line-e", "history", "geometry", "000002"} <= {path.stem for path in pictures}
    subprocess.run(["pngcheck", "-q", *pictures], check=True)


def test_a_very_long_series_settles_its_scale_on_the_way(lbmsim):
    # The lid keeps gaining speed, but only the first 10,000 frames may set the scale.
    settings = ["image.a.every=1 steps", "image.a.bare=yes", "image.a.region=0.4, 0.9, 0.6, 1", "lattice.dt=1e-3"]
    settings += ["boundary.ymax.modulation=t < 10.01 ? t / 20 : 1", "run.until=10100 steps", "checkpoint.final=yes"]
    results = lbmsim.run(lbmsim.cavity, *settings)
    assert {note(results / "a" / f"{frame:06}.png", "Range") for frame in range(0, 10101, 101)} == {(0, 0.5)}
    assert (results / ".lbmsim").stat().st_size < 10_000
    assert not (results / ".a-values").exists()
