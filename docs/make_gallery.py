"""Runs examples and rewrites docs/gallery.md and its pictures in docs/images/. The 3D cases want a GPU."""

import argparse
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

DOCS = Path(__file__).resolve().parent
ROOT = DOCS.parent


@dataclass(frozen=True)
class Run:
    example: str
    heading: str
    text: str
    settings: tuple[str, ...]
    pictures: dict[str, str]  # the gallery's name for each result
    needs_mesh: bool = False  # of the user's; the case then lies in docs/, and runs only when it is named


RUNS = [
    Run(
        "cavity",
        "Lid-driven cavity",
        "The picture that a case gets without asking. Streamlines grow outwards from the centre of each eddy.",
        (),
        {"cavity": "speed.png"},
    ),
    Run(
        "taylor-green",
        "Taylor-Green vortex",
        "Vortex cores as the flow turns turbulent, at the default level and camera.",
        ("domain.cells=320", "run.until=8.5", "image.vortices.colormap=plasma"),
        {"taylor-green": "vortices.png"},
    ),
    Run(
        "sphere",
        "Sphere",
        "Hairpin vortices in the wake at Re 1000.",
        (
            "domain.size=12,5,5",
            "body.ball.center=0,0.01,0.02",
            "domain.cells=480",
            "fluid.reynolds=1000",
            "run.until=72",
            "image.vortices.level=0.12",
            "image.vortices.range=0.2,1.3",
            "image.vortices.region=(-1,-2,-2),(9,2,2)",
        ),
        {"sphere": "vortices.png"},
    ),
    Run(
        "rocket",
        "A part from an STL file",
        "A model rocket at an angle to the stream, with vortices from its body and fins.",
        (
            "domain.spacing=0.0008",
            "fluid.reynolds=3500",
            "image.vortices.range=0.5,1.3",
            "image.vortices.colormap=inferno",
        ),
        {"rocket": "vortices.png"},
    ),
    Run(
        "ahmed",
        "Ahmed's body",
        "The mean pressure on a simplified car at 40 m/s, and its mean wake. Its walls are [modelled](turbulence.md).",
        (),
        {"ahmed": "cp.png", "ahmed-wake": "wake.png"},
    ),
    Run(
        "car",
        "A car from its mesh",
        "The body of DrivAer's fastback (TU München), on the sixth grid of a run to an "
        "[accuracy](accuracy.md#limits). Bring its mesh as `docs/car.obj.gz`.",
        (),
        {"car": "grid-0256/cp.png"},
        needs_mesh=True,
    ),
    Run(
        "buildings",
        "Wind around buildings",
        "The mean speed in the streets, and one instant of the gusts.",
        (),
        {"buildings": "street.png", "buildings-section": "section.png"},
    ),
    Run("turbulent-pipe", "Turbulent pipe", "Water at Re 100,000.", (), {"turbulent-pipe": "along.png"}),
    Run(
        "cylinder",
        "Vortex street",
        "A signed field on a diverging colour map, and the history of the same run.",
        ("image.vorticity.width=1200",),
        {"cylinder": "vorticity.png", "cylinder-history": "history.png"},
    ),
    Run(
        "airfoil",
        "Stalled wing",
        "A `region` of the domain. The outline passes between cells.",
        ("image.vorticity.width=1200",),
        {"airfoil": "vorticity.png"},
    ),
    Run(
        "wing",
        "A wing at its real size",
        "The mean speed at Re 6 million, on five [levels](refinement.md) of cells.",
        (),
        {"wing": "speed.png"},
    ),
    Run(
        "rayleigh-benard",
        "Rayleigh-Bénard convection",
        "A series on one scale, joined by `animate`.",
        ("run.until=31", "image.temperature.width=620"),
        {"rayleigh-benard": "temperature-animated.png"},
    ),
    Run(
        "tesla-valve",
        "A channel drawn as a picture",
        "A Tesla valve from a PNG mask.",
        (),
        {"tesla-valve": "speed.png"},
    ),
    Run(
        "porous",
        "Porous medium",
        "A slice through a gyroid, and the fastest fluid in its pores.",
        ("image.speed.streamlines=yes", "image.speed.width=620", "image.pores.width=700"),
        {"porous-slice": "speed.png", "porous": "pores.png"},
    ),
    Run(
        "heat-sink",
        "Heat sink",
        "The temperature of a sink's surface, and of the air and the fins in a slice.",
        (),
        {"heat-sink": "sink.png", "heat-sink-slice": "temperature.png"},
    ),
    Run(
        "micromixer",
        "Micromixer",
        "Dye over herringbone grooves, and across the outlet.",
        (),
        {"micromixer": "dye.png", "micromixer-outlet": "outlet.png"},
    ),
    Run(
        "filter",
        "Filter",
        "A jet spreads through a bed of beads, which is a [zone](zones-and-rheology.md).",
        (),
        {"filter": "speed.png"},
    ),
    Run(
        "stirred-tank",
        "Stirred tank",
        "A [turbine](moving-bodies.md) mixes a dye, and the vortices behind its blades.",
        ("image.dye.width=520", "run.until=22/N", "image.dye.every=0.75/N"),
        {"stirred-tank": "dye-animated.png", "stirred-tank-vortices": "vortices.png"},
    ),
    Run(
        "pitching-wing",
        "Pitching wing",
        "Its wake is a jet.",
        ("image.vorticity.width=760", "run.until=14"),
        {"pitching-wing": "vorticity-animated.png"},
    ),
    Run(
        "settling-sphere",
        "Settling sphere",
        "The fluid and gravity move it, and the floor stops it.",
        ("image.speed.width=400",),
        {"settling-sphere": "speed-animated.png"},
    ),
    Run("vessel", "Branching vessel", "Wall shear, painted on the mesh.", (), {"vessel": "shear.png"}),
    Run(
        "sweep-airfoil",
        "An airfoil's polar",
        "A `[plot]` of one result against another, and the pressure along the wing at one angle.",
        (),
        {"polar": "plot-polar.png", "wing-pressure": "point-0004/surface-wing.png"},
    ),
    Run(
        "sweep-cavity",
        "A sweep",
        "The contact sheet puts every point on one colour scale.",
        (),
        {"sweep": "sweep-speed.png"},
    ),
]


# A palette would show as bands in the wide, smooth slopes of these.
FULL_COLOR = {"cavity", "cylinder", "airfoil"}


def arguments_of(run: Run) -> list[str]:
    return [
        f"{'docs' if run.needs_mesh else 'configs'}/{run.example}.ini",
        *(word for setting in run.settings for word in ("-s", setting)),
    ]


def draw(run: Run, program: list[str], originals: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [*program, *arguments_of(run), "-s", "vtk.fields=none", "-o", folder], cwd=ROOT, check=not run.needs_mesh
        )
        for name, result in run.pictures.items():
            shutil.copy(Path(folder) / result, originals / f"{name}.png")


def shrink(source: Path, target: Path) -> None:
    """Rewrites a picture or an animation with a palette, at about a third of the size."""
    import numpy as np  # here, so that --only-run needs no package
    from PIL import Image, ImageSequence

    with Image.open(source) as picture:
        frames = np.stack([np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(picture)])
        duration = picture.info.get("duration", 0)
    if source.stem in FULL_COLOR:
        Image.fromarray(frames[0]).save(target, compress_level=9)
        return
    packed = (frames @ [1 << 16, 1 << 8, 1]).astype(np.int32)
    codes, places, counts = np.unique(packed, return_inverse=True, return_counts=True)
    colors = np.stack([codes >> 16, codes >> 8 & 255, codes & 255], axis=1)
    # A colour counts by the root of its area, or the colour bar's rarer shades would turn into bands.
    votes = np.repeat(colors, np.sqrt(counts).astype(int), axis=0).astype(np.uint8)
    chosen = Image.fromarray(votes[None]).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=20).convert("RGB")
    palette = np.unique(np.vstack([np.array(chosen)[0], [255, 255, 255]]), axis=0)
    nearest = np.argmin((palette**2).sum(axis=1) - 2 * colors @ palette.T, axis=1).astype(np.uint8)
    first, *rest = (Image.fromarray(frame) for frame in nearest[places].reshape(packed.shape))
    for frame in (first, *rest):
        frame.putpalette(palette.astype(np.uint8).tobytes())
    first.save(target, optimize=True, save_all=bool(rest), append_images=rest, duration=duration)


def page() -> str:
    parts = [
        "# Gallery",
        "lbmsim drew each of these with the command below it; [Images and field files](images.md) has the settings.\n"
        "`python3 docs/make_gallery.py` makes them all again and reduces most to 256 colours.",
    ]
    for run in RUNS:
        if not all((DOCS / "images" / f"{name}.png").exists() for name in run.pictures):
            continue
        parts += [f"## {run.heading}", run.text]
        parts += [f"![{run.heading}](images/{name}.png)" for name in run.pictures]
        parts.append(f"`lbmsim {shlex.join(arguments_of(run))}`")
    return "\n\n".join(parts) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", nargs="*", help="the examples to run (default: those with no picture yet)")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "lbmsim")
    parser.add_argument("--device", help="as for lbmsim")
    parser.add_argument("--originals", type=Path, default=ROOT / "out" / "gallery", help="keeps the full pictures")
    parser.add_argument("--only-run", action="store_true", help="fill that folder, and leave the docs alone")
    parser.add_argument("--shrink-only", action="store_true", help="run nothing; take what that folder has")
    options = parser.parse_args()
    if unknown := set(options.examples) - {run.example for run in RUNS}:
        parser.error(f"not in the gallery: {', '.join(sorted(unknown))}")

    program = [str(options.program.resolve()), *(["--device", options.device] if options.device else [])]
    options.originals.mkdir(parents=True, exist_ok=True)
    for run in [] if options.shrink_only else RUNS:
        missing = not all((options.originals / f"{name}.png").exists() for name in run.pictures)
        if run.example in options.examples or (missing and not options.examples and not run.needs_mesh):
            draw(run, program, options.originals)
    if not options.only_run:
        (DOCS / "images").mkdir(exist_ok=True)
        for original in options.originals.glob("*.png"):
            shrink(original, DOCS / "images" / original.name)
        (DOCS / "gallery.md").write_text(page(), encoding="utf-8")


if __name__ == "__main__":
    main()
