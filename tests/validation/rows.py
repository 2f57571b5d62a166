"""The table of validation runs. Tolerances are in percent, one for each figure that the row's measure gives."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import accuracy
import measures
import motion
import porous_and_rheology
import refinement
import turbulence
from measures import ROOT, Measurement

CASES = ROOT / "tests" / "validation" / "cases"
CONFIGS = ROOT / "configs"


@dataclass(frozen=True)
class Row:
    name: str
    label: str
    settings: dict[str, object]
    measure: Callable[[Path], Measurement]
    tolerances: tuple[float, ...]
    case: Path
    small: bool = False  # quick enough on a CPU to be a test


@dataclass(frozen=True)
class Group:
    name: str
    title: str
    text: str
    rows: list[Row]


def cavity(reynolds: int, cells: int, tolerance: float) -> Row:
    settings: dict[str, object] = {"fluid.reynolds": reynolds, "domain.cells": cells}
    measure = partial(measures.cavity, reynolds=reynolds)
    name, label = f"cavity-{reynolds}-{cells}", f"Re {reynolds}, {cells} cells"
    return Row(name, label, settings, measure, (tolerance,), CASES / "cavity.ini", cells == 64)


def channel(collision: str, tau: float, tolerance: float) -> Row:
    settings: dict[str, object] = {"lattice.collision": collision, "lattice.tau": tau}
    name, label = f"channel-{collision}-{tau}", f"Channel, `{collision}`, tau {tau}"
    return Row(name, label, settings, measures.channel, (tolerance,), CASES / "channel.ini", small=True)


def cylinder_array(cells: int, tolerance: float) -> Row:
    measure = partial(measures.cylinder_array, fraction=0.3)
    name, label = f"cylinders-{cells}", f"Cylinders, solid fraction 0.3, {cells} cells"
    return Row(name, label, {"domain.cells": cells}, measure, (tolerance,), CASES / "cylinder-array.ini", cells == 64)


def sphere_array(fraction: float, tau: float) -> Row:
    settings: dict[str, object] = {"parameters.fraction": fraction, "lattice.tau": tau}
    measure = partial(measures.sphere_array, fraction=fraction)
    name, label = f"spheres-{fraction}-{tau}", f"Spheres, solid fraction {fraction}, 64 cells, tau {tau}"
    return Row(name, label, settings, measure, (0.4,), CASES / "sphere-array.ini")


def brinkman(width: int) -> Row:
    measure = partial(porous_and_rheology.brinkman, width=width)
    name, label = f"brinkman-{width}", f"Porous channel, h/√k = {width}"
    return Row(name, label, {"parameters.s": width}, measure, (2,), CASES / "brinkman.ini", width == 100)


def power_law(index: float) -> Row:
    settings: dict[str, object] = {"fluid.rheology": "power-law", "fluid.yield_stress": "", "fluid.index": index}
    measure = partial(porous_and_rheology.power_law, index=index)
    name, label = f"power-law-{index}", f"Power law, index {index}"
    return Row(name, label, settings, measure, (1, 1), CASES / "yielding-channel.ini", small=True)


def bingham(share: float) -> Row:
    measure = partial(porous_and_rheology.bingham, yield_share=share)
    name, label = f"bingham-{share}", f"Bingham, yield / wall stress {share}"
    return Row(name, label, {"fluid.yield_stress": 10 * share}, measure, (3,), CASES / "yielding-channel.ini", True)


def sample_of_spheres(name: str, label: str, settings: dict[str, object]) -> Row:
    measure = partial(measures.sphere_array, fraction=0.343, result="permeability_x")
    return Row(f"sample-{name}", f"`[permeability]`, {label}", settings, measure, (0.5,), CASES / "sample.ini")


def schaefer_turek(case: str, cells: int, *tolerances: float) -> Row:
    settings: dict[str, object] = {"domain.spacing": 0.1 / cells}
    path = CASES / f"schaefer-turek-{case[:2].lower()}.ini"
    if case == "2D-2":
        settings, path = {"domain.cells": 22 * cells}, CONFIGS / "cylinder.ini"
    measure = partial(measures.schaefer_turek, case=case)
    name, label = f"cylinder-{case.lower()}-{cells}", f"{case}, {cells} cells a diameter"
    return Row(name, label, settings, measure, tolerances, path, cells == 20 and case != "3D-1Z")


def in_fixed16(row: Row) -> Row:
    settings = row.settings | {"lattice.precision": "fixed16"}
    tolerances = tuple(2 * tolerance for tolerance in row.tolerances)
    return replace(row, name=f"fixed16-{row.name}", settings=settings, tolerances=tolerances, small=False)


def heated_cavity(rayleigh: str, cells: int, tolerance: float) -> Row:
    settings: dict[str, object] = {"parameters.rayleigh": rayleigh, "domain.cells": cells}
    measure = partial(measures.heated_cavity, rayleigh=float(rayleigh))
    name, label = f"heated-{rayleigh}-{cells}", f"Ra {rayleigh}, {cells} cells"
    return Row(name, label, settings, measure, (tolerance,), CONFIGS / "heated-cavity.ini", cells == 64)


def turbulent_pipe(reynolds: float, cells: int, tolerance: float, roughness: float = 0, prandtl: float = 0) -> Row:
    settings: dict[str, object] = {
        "parameters.speed": f"{reynolds * turbulence.WATER_VISCOSITY / turbulence.DIAMETER} m/s",
        "parameters.cells": cells,
        "body.pipe.roughness": f"{roughness} * diameter",
    }
    measure = partial(turbulence.pipe, reynolds=reynolds, roughness=roughness, prandtl=prandtl)
    name = f"turbulent-pipe-{reynolds:.0f}-{cells}{'-rough' if roughness else ''}"
    label = f"Pipe, Re {reynolds:,.0f}, {cells} cells{f', roughness {roughness} diameters' if roughness else ''}"
    row = Row(name, label, settings, measure, (tolerance,), CONFIGS / "turbulent-pipe.ini", cells == 24)
    if not prandtl:
        return row
    settings = settings | turbulence.heating(reynolds, prandtl)
    return replace(row, label=f"{label}, Pr {prandtl}", settings=settings, tolerances=(tolerance, 20))


def turbulent_channel(run: int, pitch: int, length: int) -> Row:
    """It rises by a cell in every `run`, or not at all."""
    settings: dict[str, object] = {
        "parameters.slope": 1 / run if run else 0,
        "parameters.pitch": f"{pitch} / cells",
        "parameters.length": f"{length} / cells",
    }
    label = f"Channel, Re_tau 2000, 40 cells, {f'slope 1:{run}' if run else 'along the grid'}"
    return Row(f"turbulent-channel-{run}", label, settings, turbulence.channel, (15,), CASES / "turbulent-channel.ini")


def ahmed(millimetres: float) -> Row:
    settings: dict[str, object] = {"domain.spacing": f"{millimetres} mm"}
    label = f"Ahmed's body, {millimetres} mm"
    return Row(f"ahmed-{millimetres}", label, settings, turbulence.ahmed, (25, 29), CONFIGS / "ahmed.ini")


def wing(attack: int, cells: int) -> Row:
    settings: dict[str, object] = {"body.wing.attack": attack, "domain.spacing": f"1 / {cells}"}
    name, label = f"wing-{attack}-{cells}", f"NACA 0012, {attack}°, {cells} cells"
    return Row(name, label, settings, partial(turbulence.wing, attack=attack), (15,), CASES / "naca-0012.ini")


def sphere(reynolds: str, cells: int, drag: float, tolerance: float) -> Row:
    settings: dict[str, object] = {"fluid.reynolds": reynolds, "domain.spacing": f"1 / {cells}"}
    name, label = f"sphere-{reynolds}-{cells}", f"Sphere, Re {reynolds}, {cells} cells"
    return Row(name, label, settings, partial(turbulence.sphere, drag=drag), (tolerance,), CASES / "sphere.ini")


def refined_cylinder(cells: int, levels: int) -> Row:
    """It has the tolerances of 40 cells on a uniform grid."""
    settings: dict[str, object] = {"domain.spacing": 0.1 / cells, "refine.cylinder.levels": levels}
    name, label = f"refined-cylinder-{cells << levels}", f"Cylinder 2D-1, {cells} to {cells << levels} cells"
    return Row(name, label, settings, refinement.cylinder, (0.15, 2.5, 0.35, 0.2), CASES / "schaefer-turek-2d.ini")


def refined_wing(attack: int, drag: float) -> Row:
    measure = partial(turbulence.wing, attack=attack, drag=drag)
    name, label = f"refined-wing-{attack}", f"NACA 0012, {attack}°, 15 to 240 cells"
    return Row(name, label, {"body.wing.attack": attack}, measure, (5, 30), CONFIGS / "wing.ini")


def refined_ahmed(slant: int, millimetres: float, drag: float, *tolerances: float) -> Row:
    settings: dict[str, object] = {
        "parameters.slant": f"{slant} * pi / 180",
        "domain.spacing": f"{8 * millimetres} mm",
        "refine.car.levels": 3,
    }
    measure = partial(turbulence.ahmed, drag=drag, lift=0.345 if slant == 25 else None)
    name, label = f"refined-ahmed-{slant}-{millimetres}", f"Ahmed's body, {slant}°, {millimetres} mm"
    return Row(name, label, settings, measure, tolerances, CONFIGS / "ahmed.ini")


def moving_couette(tau: float) -> Row:
    name, label = f"moving-couette-{tau}", f"Couette flow, tau {tau}"
    return Row(name, label, {"lattice.tau": tau}, motion.couette, (2,), CASES / "turning-cylinder.ini", tau == 1)


def towed(cells: int) -> Row:
    name, label, measure = f"moving-towed-{cells}", f"Towed cylinder, {cells} cells", partial(motion.towed, cells=cells)
    return Row(name, label, {"domain.spacing": f"1 / {cells}"}, measure, (3, 2), CASES / "towed-cylinder.ini")


def settling(reynolds: float, density: int, millipascal_seconds: int, seconds: float, top_speed: float) -> Row:
    settings: dict[str, object] = {
        "fluid.density": density,
        "fluid.dynamic_viscosity": millipascal_seconds / 1000,
        "run.until": seconds,
        "image.speed.every": seconds,
    }
    name, label = f"moving-sphere-{reynolds}", f"Settling sphere, Re {reynolds}"
    return Row(
        name, label, settings, partial(motion.settling, top_speed=top_speed), (5,), CONFIGS / "settling-sphere.ini"
    )


def to_accuracy(
    name: str, label: str, case: Path, measure: Callable[[Path], Measurement], result: str, *settings: str
) -> Row:
    given: dict[str, object] = dict(setting.split("=") for setting in ("domain.accuracy=1%", *settings))
    judged = partial(accuracy.with_estimate, measure=measure, result=result)
    return Row(f"accuracy-{name}", label, given, judged, (1, 200), case, name == "cylinders")


def convection_to_accuracy(rayleigh: str) -> Row:
    measure = partial(measures.heated_cavity, rayleigh=float(rayleigh))
    name, label, case = f"heated-{rayleigh}", f"Heated cavity, Ra {rayleigh}", CONFIGS / "heated-cavity.ini"
    return to_accuracy(name, label, case, measure, "xmin.nusselt", f"parameters.rayleigh={rayleigh}")


DRAG_SWEEP: dict[str, object] = {
    "sweep.mode": "zip",
    "sweep.fluid.reynolds": "1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7",
    "sweep.parameters.width": "10, 10, 6, 6, 6, 6, 6, 6",
    "sweep.domain.spacing": "1/10, 1/10, 1/24, 1/24, 1/24, 1/24, 1/24, 1/24",
}

GROUPS = [
    Group(
        "cavity",
        "Lid-driven cavity",
        "The largest error of the velocity on both centre lines, as a share of the lid's speed, against Marchi, Suero "
        "& Araki (2009) at Re 100 and Botella & Peyret (1998) at Re 1000.",
        [
            *(cavity(100, cells, tolerance) for cells, tolerance in ((64, 0.22), (128, 0.05), (256, 0.025))),
            *(cavity(1000, cells, tolerance) for cells, tolerance in ((64, 2.6), (128, 0.65), (256, 0.2))),
        ],
    ),
    Group(
        "exact",
        "Exact solutions",
        "The channel and the square duct are 32 cells wide and driven by a force. The pipe has a radius of 15 cells "
        "and is driven by the pressure at its ends; at Re 2000 it is periodic, 32 cells wide and driven by a force. "
        "In the Couette flow a cylinder with a radius of 25 cells turns inside one of 50. The error of a profile is "
        "the largest, as a share of the top speed.",
        [
            *(channel("regularized", tau, 0.16) for tau in (0.6, 0.8, 1)),
            *(channel("trt", tau, 0.01) for tau in (0.6, 1, 2)),
            Row("duct", "Square duct", {}, measures.duct, (0.22,), CASES / "duct.ini", small=True),
            Row("pipe", "Pipe", {}, measures.pipe, (1.2,), CONFIGS / "pipe.ini", small=True),
            Row("pipe-2000", "Pipe, Re 2000", {}, measures.fast_pipe, (1.5,), CASES / "pipe-2000.ini"),
            Row("duct-2000", "Square duct, Re 2000", {}, measures.duct, (1.5,), CASES / "duct-2000.ini"),
            Row("couette", "Couette flow", {}, measures.couette, (1.5, 0.7), CASES / "couette.ini", small=True),
        ],
    ),
    Group(
        "porous",
        "Porous media",
        "Creeping flow through periodic arrays of cylinders (Sangani & Acrivos 1982) and spheres (Zick & Homsy 1982). "
        "The sample of `[permeability]` is one cell of 64³ from an array of solid fraction 0.343, and is not periodic. "
        "Its tube has a radius of 12 cells.",
        [
            cylinder_array(64, 0.8),
            cylinder_array(128, 0.2),
            *(sphere_array(fraction, tau) for fraction in (0.125, 0.216) for tau in (0.8, 1)),
            sample_of_spheres("spheres", "spheres", {}),
            sample_of_spheres("spheres-tau", "spheres, tau 0.8", {"lattice.tau": 0.8}),
            sample_of_spheres("spheres-drive", "spheres, 100 times the drive", {"lattice.speed": 1e-4}),
            Row("sample-tube", "`[permeability]`, tube", {}, measures.tube, (0.5,), CASES / "sample-tube.ini"),
        ],
    ),
    Group(
        "cylinder",
        "Cylinder in a channel",
        "The benchmarks of Schäfer & Turek (1996), against later converged values. 2D-1 and 3D-1Z are steady at Re 20, "
        "and 2D-2 sheds vortices at Re 100. dp is the difference between probes on the cylinder's front and back.",
        [
            schaefer_turek("2D-1", 20, 0.7, 2.5, 0.7),
            schaefer_turek("2D-1", 40, 0.15, 2.5, 0.35),
            schaefer_turek("2D-2", 20, 1.0, 5.5, 1.3),
            schaefer_turek("2D-2", 40, 0.25, 1.7, 0.8),
            schaefer_turek("3D-1Z", 20, 0.6, 5, 0.3),
        ],
    ),
    Group(
        "turbulence",
        "Transition to turbulence",
        "The Taylor-Green vortex at Re 1600, without a subgrid model, against a spectral simulation on 512³ points "
        "(van Rees et al. 2011). The error of the energy is the largest up to t = 12.",
        [
            Row(
                "taylor-green",
                "Vortex, 256³ cells",
                {"domain.cells": 256},
                measures.taylor_green,
                (1.7, 2.1),
                CONFIGS / "taylor-green.ini",
            ),
        ],
    ),
    Group(
        "walls",
        "Turbulent ducts and wind",
        "Periodic ducts with a `bulk_velocity`, against the laws of Prandtl and Colebrook, and the simulation of Lee & "
        "Moser (2015). A pipe with a Prandtl number is heated within and cooled by its wall, against Gnielinski (1976)."
        " The wind is logarithmic, over a roughness length of 0.1 m, in an empty box of 100 m or 40 "
        "cells in height; its error is the largest above three cells, along ten heights.",
        [
            turbulent_pipe(5300, 80, 8, prandtl=0.71),
            turbulent_pipe(1e5, 48, 15, prandtl=7),
            turbulent_pipe(1e6, 48, 15, prandtl=0.71),
            turbulent_pipe(1e6, 48, 15, roughness=0.005),
            turbulent_pipe(1e5, 24, 15),
            *(turbulent_channel(*box) for box in ((0, 46, 120), (4, 47, 188), (2, 50, 100), (1, 62, 124))),
            Row("wind", "Wind", {}, turbulence.wind, (10,), CASES / "wind.ini"),
        ],
    ),
    Group(
        "bodies",
        "Bodies in a fast stream",
        "Ahmed's body with a slant of 25° against Meile et al. (2011), with a tolerance of 0.1 for the lift. The wing "
        "is in 2D at Re 6 million, against the 0.11 a degree of Ladson (1988). The sphere is against the curve of "
        "Clift et al. (1978); beyond its drag crisis, anything from 0.08 to 0.22 passes. Its sweep goes on to Re 1e7, "
        "with 10 cells up to Re 10 and 24 beyond.",
        [
            *(ahmed(millimetres) for millimetres in (11.5, 10, 8.5)),
            *(wing(attack, cells) for attack in (5, 10) for cells in (240, 280, 340)),
            *(sphere("1e4", cells, 0.41, 20) for cells in (24, 28, 32)),
            *(sphere("1e6", cells, 0.15, 46.7) for cells in (24, 28, 32)),
            Row(
                "drag-curve", "Sphere, in one sweep", DRAG_SWEEP, turbulence.drag_curve, (20,) * 6, CASES / "sphere.ini"
            ),
        ],
    ),
    Group(
        "refinement",
        "Refinement",
        "The order is that of the error in Taylor and Green's 2D vortices on 32, 64 and 128 cells, with one patch. "
        "A vortex of 6 cells drifts through a patch. The bodies are those from above, and a cylinder at Re 3900 "
        "against the commonly quoted measurements. The tolerance for the lift of Ahmed's body is 0.07.",
        [
            Row(
                "refined-order",
                "Decaying vortices",
                {"sweep.domain.cells": "32, 64, 128"},
                refinement.order,
                (10,),
                CASES / "vortices.ini",
            ),
            Row(
                "refined-crossing",
                "Drifting vortex",
                {"sweep.refine.band.levels": "0, 1"},
                refinement.crossing,
                (2,),
                CASES / "drifting-vortex.ini",
                small=True,
            ),
            refined_cylinder(20, 1),
            refined_cylinder(20, 2),
            refined_wing(5, 0.008),
            refined_wing(10, 0.012),
            Row(
                "refined-sphere",
                "Sphere, Re 1e4, 4 to 32 cells",
                {"parameters.width": 12, "domain.spacing": "1 / 4", "refine.sphere.levels": 3},
                partial(turbulence.sphere, drag=0.41),
                (10,),
                CASES / "sphere.ini",
            ),
            Row(
                "refined-cylinder-3900",
                "Cylinder, Re 3900, 4 to 32 cells",
                {},
                turbulence.cylinder,
                (12, 5),
                CASES / "cylinder-3900.ini",
            ),
            *(refined_ahmed(25, millimetres, 0.29, 10, 20.3) for millimetres in (6.25, 5)),
            refined_ahmed(35, 5, 0.27, 15),
        ],
    ),
    Group(
        "moving",
        "Moving bodies",
        "The torque on a cylinder of 32 cells that turns within another; the drag and added mass of a swinging one "
        "(Dütsch and others, 1998); a towed one against the same one held in a stream, with its noise as the rms about "
        "the mean over a cell's crossing; the top speeds of ten Cate and others (2002), on 15 cells; and a "
        "Rushton turbine in a baffled tank, against its usual power number of 5, with the tank's "
        "water and dye after 50 turns. The sphere's references are 0.947 to 0.959 of its speeds in open fluid; "
        "those shares have not been checked against the paper.",
        [
            *(moving_couette(tau) for tau in (0.51, 0.6, 1)),
            Row("moving-swung", "Swinging cylinder", {}, motion.swinging, (8, 3), CASES / "oscillating-cylinder.ini"),
            towed(24),
            towed(36),
            settling(1.5, 970, 373, 3.2, 0.947 * 0.038),
            settling(4.1, 965, 212, 2.2, 0.953 * 0.060),
            settling(11.6, 962, 113, 1.5, 0.959 * 0.091),
            settling(31.9, 960, 58, 1.2, 0.955 * 0.128),
            Row(
                "moving-turbine",
                "Stirred tank, 300 cells",
                {"domain.cells": 300, "run.until": "14 / N", "average.from": "7 / N"},
                motion.turbine,
                (15,),
                CASES.parents[1] / "benchmark" / "cases" / "stirred.ini",
            ),
            Row(
                "moving-tank",
                "Stirred tank, 160 cells",
                {
                    "run.until": "50 / N",
                    "average.from": "20 / N",
                    "image.dye.every": "50 / N",
                    "array.fields": "dye, solid",
                    "array.every": "50 / N",
                },
                motion.tank,
                (15, 0.1, 0.1, 2),
                CONFIGS / "stirred-tank.ini",
            ),
        ],
    ),
    Group(
        "heat",
        "Natural convection",
        "The hot wall of the heated cavity, against de Vahl Davis (1983) and, at Ra 1e6, Le Quéré (1991).",
        [
            heated_cavity("1e3", 64, 1),
            heated_cavity("1e4", 64, 1),
            heated_cavity("1e5", 64, 0.25),
            heated_cavity("1e5", 128, 0.1),
            heated_cavity("1e6", 128, 1),
        ],
    ),
    Group(
        "scalars",
        "Conduction and dispersion",
        "Resistances in series; Rayleigh's array of cylinders (Perrins et al. 1979); the Nusselt number 140/17 between "
        "plates with a flux; Taylor and Aris's dispersion at a Péclet number of 20; and the heat that leaves the duct "
        "of the heat-sink example.",
        [
            Row("slabs", "Slabs and a sheet, 32 cells", {}, measures.slabs, (0.1,), CASES / "slabs.ini", small=True),
            Row(
                "conducting-array",
                "Cylinders, ratio 9,115, 32 cells",
                {},
                measures.conducting_array,
                (0.3,),
                CASES / "conducting-array.ini",
                small=True,
            ),
            Row(
                "heated-channel",
                "Heated channel, 20 cells",
                {},
                measures.heated_channel,
                (1,),
                CASES / "heated-channel.ini",
                small=True,
            ),
            Row("taylor-aris", "Dye in a channel, 24 cells", {}, measures.taylor_aris, (2,), CASES / "taylor-aris.ini"),
            Row("heat-sink", "Aluminium sink, 10 W in air", {}, measures.heat_sink, (0.5,), CONFIGS / "heat-sink.ini"),
        ],
    ),
    Group(
        "zones",
        "Porous zones and rheology",
        "Ergun's equation, and the closed forms for a plane channel of half-width h, on 32 cells.",
        [
            Row("ergun", "Bed of 3 mm beads, air at 1 m/s", {}, porous_and_rheology.ergun, (0.5,), CASES / "ergun.ini"),
            *map(brinkman, [1, 10, 100]),
            *map(power_law, [0.25, 0.5, 1.5]),
            *map(bingham, [0.25, 0.5, 0.75]),
        ],
    ),
    Group(
        "accuracy",
        "A stated accuracy",
        "Cases from above with `domain.accuracy = 1%` in place of their cells. The true error may be twice the "
        "estimated one.",
        [
            to_accuracy(
                "cavity",
                "Cavity, Re 100",
                CASES / "cavity.ini",
                accuracy.cavity_centre,
                "u",
                "probe.c.at=0.5, 0.5",
                "results.u=c.ux",
            ),
            to_accuracy("duct", "Square duct", CASES / "duct.ini", measures.duct, "permeability"),
            to_accuracy("pipe", "Pipe", CONFIGS / "pipe.ini", measures.pipe, "xmax.flow_rate"),
            to_accuracy(
                "couette",
                "Couette flow",
                CASES / "couette.ini",
                accuracy.couette_torque,
                "torque",
                "results.torque=inner.torque",
            ),
            to_accuracy(
                "cylinders",
                "Array of cylinders",
                CASES / "cylinder-array.ini",
                partial(measures.cylinder_array, fraction=0.3),
                "permeability",
            ),
            to_accuracy(
                "spheres",
                "Array of spheres",
                CASES / "sphere-array.ini",
                partial(measures.sphere_array, fraction=0.216),
                "permeability",
            ),
            to_accuracy(
                "cylinder",
                "Cylinder, 2D-1",
                CASES / "schaefer-turek-2d.ini",
                partial(measures.schaefer_turek, case="2D-1"),
                "cylinder.cd",
            ),
            convection_to_accuracy("1e4"),
            convection_to_accuracy("1e6"),
            to_accuracy(
                "conducting",
                "Conducting cylinders",
                CASES / "conducting-array.ini",
                measures.conducting_array,
                "xmin.heat_rate",
            ),
        ],
    ),
    Group(
        "fixed16",
        "16-bit storage",
        "The cavity and the shedding cylinder with `precision = fixed16`, at twice the tolerances above.",
        [
            in_fixed16(cavity(1000, 256, 0.2)),
            in_fixed16(schaefer_turek("2D-2", 20, 1.0, 5.5, 1.3)),
            in_fixed16(schaefer_turek("2D-2", 40, 0.25, 1.7, 0.8)),
        ],
    ),
]
ROWS = [row for group in GROUPS for row in group.rows]
