"""Builds lbmpy's lid-driven cavity as stand-alone programs, so that no Python runs between its steps.

lbmpy generates every kernel, walls included: BGK in single precision, with OpenMP, explicit vectors and fixed sizes.
peer.cpp only allocates, lists the wall links and calls them. The compiler's flags are those that pystencils uses.
"""

import math
import subprocess
from pathlib import Path

import numpy as np
import pystencils as ps
from lbmpy import LBMConfig, LBMOptimisation, LBStencil, Method, Stencil, create_lb_method, create_lb_update_rule
from lbmpy.advanced_streaming import get_timesteps
from lbmpy.boundaries import UBB, NoSlip
from lbmpy.boundaries.boundaryhandling import create_lattice_boltzmann_boundary_kernel
from pystencils.boundaries.createindexlist import numpy_data_type_for_boundary_object
from pystencils.include import get_pystencils_include_path

LINE = 16  # floats in a cache line


def pitches(cells: tuple[int, ...]) -> list[int]:
    """Along each axis and between populations, as lbmpy's aligned 'fzyx' arrays have them."""
    sizes = [math.ceil((cells[0] + 2) / LINE) * LINE, *(count + 2 for count in cells[1:])]
    return [math.prod(sizes[:axis]) for axis in range(len(cells) + 1)]


def definition(name: str, kernel: ps.Kernel) -> str:
    """The kernel, and a function `name` that calls it with the driver's arguments."""
    arguments = {"_data_f": "f", "_data_g": "g", "_size_links_0": "links.size()", "_stride_links_0": "1"}
    kernel.name = f"{name}_kernel"
    types = {parameter.name: parameter.dtype.c_string() for parameter in kernel.parameters}
    values = [f"({types[key]})links.data()" if key == "_data_links" else arguments[key] for key in types]
    headers = "".join(f"#include {header}\n" for header in sorted(kernel.required_headers))
    call = f"{kernel.name}({', '.join(values)})"
    return f"{headers}{kernel.get_c_code()}\nvoid {name}(float *f, float *g, Links &links) {{ {call}; }}\n"


def generate(cells: tuple[int, ...], pattern: str, options: list[str]) -> str:
    dimensions = len(cells)
    stencil = LBStencil(Stencil.D2Q9 if dimensions == 2 else Stencil.D3Q19)
    shape, strides = (*(count + 2 for count in cells), stencil.Q), [4 * pitch for pitch in pitches(cells)]
    outline = np.lib.stride_tricks.as_strided(np.zeros(1, np.float32), shape, strides)  # never read
    f, g = (ps.Field.create_from_numpy_array(name, outline, index_dimensions=1) for name in "fg")
    # The incompressible equilibrium is lbmpy's cheapest: it needs no division.
    physics = {"method": Method.SRT, "relaxation_rate": 1.6, "compressible": False, "streaming_pattern": pattern}
    optimisation = LBMOptimisation(symbolic_field=f, symbolic_temporary_field=g, cse_global="cse" in options)
    config = ps.CreateKernelConfig(target=ps.Target.auto_cpu(), default_dtype="float32", ghost_layers=1)
    config.cpu.openmp.enable = True
    threaded = config.copy()
    config.cpu.vectorize.enable = True
    config.cpu.vectorize.assume_inner_stride_one = True
    config.cpu.vectorize.assume_aligned = True
    config.cpu.vectorize.use_nontemporal_stores = "nt" in options

    method = create_lb_method(LBMConfig(stencil, **physics))
    walls = {"wall": NoSlip(), "lid": UBB((0.05, 0, 0)[:dimensions], data_type="float32")}
    timesteps = get_timesteps(pattern)
    velocities = ", ".join(f"{{{', '.join(map(str, velocity))}}}" for velocity in stencil)
    text = f"const int C[][3] = {{{velocities}}}, CELLS[3] = {{{', '.join(map(str, (*cells, 1)[:3]))}}};\n"
    text += f"const size_t VALUE_PITCH = {pitches(cells)[-1]};\nconst bool IN_PLACE = {len(timesteps) - 1};\n"
    for parity, name in enumerate(["even", "odd"]):
        timestep = timesteps[parity % len(timesteps)]
        rule = create_lb_update_rule(
            lbm_config=LBMConfig(stencil, timestep=timestep, **physics), lbm_optimisation=optimisation
        )
        text += definition(f"{name}_bulk", ps.create_kernel(rule, config))
        for kind, wall in walls.items():
            link = numpy_data_type_for_boundary_object(wall, dimensions)
            links = ps.Field.create_generic("links", 1, link, field_type=ps.FieldType.INDEXED)
            kernel = create_lattice_boltzmann_boundary_kernel(
                f, links, method, wall, timestep, pattern, default_dtype="float32", cpu=threaded.cpu
            )
            text += definition(f"{name}_{kind}", kernel)
    return text


def build(program: Path, cells: tuple[int, ...], variant: str) -> None:
    """`variant` is a streaming pattern, then any of -nt (non-temporal stores) and -cse (shared terms)."""
    pattern, *options = variant.split("-")
    kernels = program.with_suffix(".h")
    kernels.write_text(generate(cells, pattern, options), encoding="utf-8")
    flags = ["-Ofast", "-march=native", "-fopenmp", "-DNDEBUG", "-std=c++17", f"-I{get_pystencils_include_path()}"]
    facts = [f"-DDIMENSIONS={len(cells)}", f'-DKERNELS="{kernels}"']
    subprocess.run(["g++", *flags, *facts, Path(__file__).with_suffix(".cpp"), "-o", program], check=True)
