#include "app/case/options.h"

#include "app/case/materials.h"
#include "app/case/shape_rows.h"
#include "solver/model/problem.h"

const char *const face_names[] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax", NULL};

/* Each in the order of its enum. */
static const char *const stencil_names[] = {"d2q9", "d3q19", "d3q27", NULL};
static const char *const type_names[] = {"wall", "slip", "inlet", "outlet", NULL};
static const char *const surface_names[] = {"curved", "staircase", NULL};
static const char *const rheology_names[] = {"newtonian", "power-law", "carreau", "herschel-bulkley", NULL};
static const char *const profile_names[] = {"developed", "uniform", NULL};
static const char *const wall_names[] = {"auto", "no-slip", "modelled", NULL};
static const char *const auto_names[] = {"auto", NULL};
static const char *const until_names[] = {"steady", NULL};
static const char *const mode_names[] = {"grid", "zip", NULL};

const struct option domain_options[] = {
    {KEY(domain, size, NUMBERS), .unit = "m", .flags = FLOW | POSITIVE | EXTENTS, .counts = COUNT_TWO | COUNT_THREE,
     .group = 1, .help = "sides of the box: two for 2D, three for 3D"},
    {KEY(domain, around, TEXT), .flags = FLOW, .group = 1,
     .help =
         "a body, or a list, to fit the box to: tightly if it is inverted, else as a tunnel along the inlet's stream"},
    {KEY(domain, cells, NUMBERS), .flags = FLOW | POSITIVE | WHOLE | EXTENTS, .counts = COUNT_ONE | COUNT_AXES,
     .most = LIMIT_AXIS_CELLS, .otherwise = "those of an image or voxel body",
     .help = "cells along x, or along each axis"},
    {KEY(domain, spacing, NUMBER), .unit = "m", .flags = FLOW | POSITIVE, .help = "side of one cell"},
    {KEY(domain, accuracy, NUMBER), .flags = POSITIVE, .most = 0.5,
     .help = "instead of `cells` and `spacing`: run on finer and finer grids, until the main results are this good"},
    {VECTOR(domain, origin), .unit = "m", .flags = FLOW, .preset = "0", .help = "low corner of the box"},
    {KEY(domain, periodic, AXES), .flags = FLOW, .preset = "none", .help = "axes that wrap around, as in `x, z`"},
    {0},
};

const struct option fluid_options[] = {
    {KEY(fluid, material, CHOICE), .flags = FLOW, .choices = fluid_material_names,
     .help = "gives the properties that no key does"},
    {KEY(fluid, viscosity, NUMBER), .unit = "m2/s", .flags = FLOW | POSITIVE, .group = 1,
     .help = "kinematic viscosity"},
    {KEY(fluid, dynamic_viscosity, NUMBER), .unit = "Pa s", .flags = FLOW | POSITIVE, .group = 1,
     .help = "viscosity × density"},
    {KEY(fluid, reynolds, NUMBER), .flags = FLOW | POSITIVE, .group = 1,
     .help = "reference velocity × reference length / viscosity"},
    {KEY(fluid, rheology, CHOICE), .flags = FLOW, .choices = rheology_names,
     .otherwise = "`newtonian`; `carreau` for blood", .help = "how the viscosity depends on the shear rate"},
    {KEY(fluid, consistency, NUMBER), .unit = "Pa s", .flags = FLOW | POSITIVE,
     .help = "`power-law`, `herschel-bulkley`: K in a stress of K × shear rate^index; write Pa sⁿ as `Pa s`"},
    {KEY(fluid, index, NUMBER), .flags = FLOW | POSITIVE, .most = 4,
     .help = "of a `rheology`: below 1 the fluid thins with shear, and above 1 it thickens"},
    {KEY(fluid, yield_stress, NUMBER), .unit = "Pa", .flags = FLOW | NOT_NEGATIVE,
     .help = "`herschel-bulkley`: the stress below which it does not flow"},
    {KEY(fluid, zero_viscosity, NUMBER), .unit = "Pa s", .flags = FLOW | POSITIVE,
     .help = "`carreau`: dynamic viscosity at rest"},
    {KEY(fluid, infinite_viscosity, NUMBER), .unit = "Pa s", .flags = FLOW | NOT_NEGATIVE,
     .help = "`carreau`: dynamic viscosity at the highest shear rates"},
    {KEY(fluid, relaxation_time, NUMBER), .unit = "s", .flags = FLOW | POSITIVE,
     .help = "`carreau`: 1 / the shear rate from which it thins"},
    {KEY(fluid, density, NUMBER), .unit = "kg/m3", .flags = FLOW | POSITIVE, .preset = "1",
     .help = "scales pressures, stresses and forces"},
    {VECTOR(fluid, acceleration), .unit = "m/s2", .flags = FLOW, .preset = "0", .help = "body force per unit mass"},
    {VECTOR(fluid, bulk_velocity), .unit = "m/s", .flags = FLOW,
     .help = "mean velocity of the fluid along periodic axes, which a body force then holds"},
    {0},
};

const struct option reference_options[] = {
    {KEY(reference, length, NUMBER), .unit = "m", .flags = FLOW | POSITIVE, .otherwise = "derived",
     .help = "for the Reynolds, Strouhal and Nusselt numbers"},
    {KEY(reference, velocity, NUMBER), .unit = "m/s", .flags = FLOW | POSITIVE, .otherwise = "derived",
     .help = "for the Reynolds and Strouhal numbers and the force coefficients"},
    {KEY(reference, area, NUMBER), .flags = FLOW | POSITIVE, .otherwise = "derived",
     .help = "for the force coefficients"},
    {KEY(reference, temperature_difference, NUMBER), .unit = "K", .flags = FLOW | POSITIVE | HEATED | DIFFERENCE,
     .otherwise = "derived", .help = "for Nusselt numbers"},
    {0},
};

/* After `auto`, in the order of enum collision. */
static const char *const collision_choices[] = {"auto", "regularized", "bgk", "trt", NULL};

const struct option lattice_options[] = {
    {KEY(lattice, stencil, CHOICE), .flags = FLOW, .choices = stencil_names, .otherwise = "`d2q9` in 2D, `d3q19` in 3D",
     .help = "set of velocities"},
    {KEY(lattice, collision, CHOICE), .flags = FLOW, .choices = collision_choices, .preset = "auto",
     .help = "collision operator; `auto` takes `trt` for creeping flow, and else `regularized`"},
    {KEY(lattice, smagorinsky, NUMBER), .flags = FLOW | NOT_NEGATIVE, .most = 1, .choices = auto_names,
     .preset = "auto",
     .help = "constant of the large-eddy model; 0 takes the flow for laminar, whatever its Reynolds number"},
    {KEY(lattice, speed, NUMBER), .flags = FLOW | POSITIVE, .group = 1, .most = 1, .otherwise = "derived",
     .help = "cells that the fastest fluid moves in a step"},
    {KEY(lattice, tau, NUMBER), .flags = FLOW | POSITIVE, .group = 1, .help = "relaxation time, above 0.5"},
    {KEY(lattice, dt, NUMBER), .unit = "s", .flags = FLOW | POSITIVE, .group = 1, .help = "time step"},
    {KEY(lattice, precision, CHOICE), .flags = FLOW, .choices = precision_names, .preset = "single",
     .help = "how numbers are stored; left out, it is `double` for a laminar flow with a very weak drive"},
    {KEY(lattice, layout, CHOICE), .choices = layout_names, .preset = "auto",
     .help = "how a cell's values lie in memory"},
    {KEY(lattice, order, CHOICE), .choices = order_names, .preset = "x-fastest", .help = "how cells lie in memory"},
    {KEY(lattice, schedule, CHOICE), .choices = schedule_names, .preset = "auto",
     .help = "how the kernels go through the grid"},
    {KEY(lattice, blocks, NUMBER), .flags = POSITIVE | WHOLE, .most = LIMIT_BLOCKS, .otherwise = "one a rank",
     .help = "boxes that the grid is cut into, for a grid beyond the size of a device's buffers"},
    {0},
};

const struct option initial_options[] = {
    {KEY(initial, from, PATH), .flags = FOLDER,
     .help = "a results folder or a `.vti` file of lbmsim's, on any grid, to take the other keys' defaults from"},
    {VELOCITY(initial), .flags = FLOW, .otherwise = "an open stream's own, else 0", .help = "velocity at the start"},
    {KEY(initial, pressure, FORMULA), .unit = "Pa", .flags = FLOW, .otherwise = "that of the openings, else 0",
     .help = "pressure at the start"},
    {KEY(initial, temperature, FORMULA), .unit = "K", .flags = FLOW | HEATED, .otherwise = "the reference temperature",
     .help = "temperature at the start"},
    {0},
};

#define WALL_KEYS(section, those)                                                                                      \
    {KEY(section, wall, CHOICE),                                                                                       \
     .flags = FLOW,                                                                                                    \
     .variants = (those),                                                                                              \
     .choices = wall_names,                                                                                            \
     .preset = "auto",                                                                                                 \
     .help = "`modelled` stands in for a turbulent boundary layer that the cells do not resolve"},                     \
    {                                                                                                                  \
        KEY(section, roughness, NUMBER),                                                                               \
            .unit = "m", .flags = FLOW | NOT_NEGATIVE, .variants = (those), .preset = "0",                             \
            .help = "height of equivalent sand grains, which is 30 times a roughness length"                           \
    }

#define WALL BIT(BOUNDARY_WALL)
#define INLET BIT(BOUNDARY_INLET)
#define OUTLET BIT(BOUNDARY_OUTLET)

const struct option boundary_options[] = {
    {KEY(boundary, type, CHOICE), .flags = FLOW | SELECTOR, .choices = type_names, .preset = "wall",
     .help = "kind of boundary"},
    {VELOCITY(boundary), .flags = FLOW, .variants = WALL | INLET, .group = 1,
     .help = "velocity of the fluid there; a wall can only slide along itself"},
    {KEY(boundary, flow_rate, TIME_FORMULA), .unit = "m3/s", .unit_2d = "m2/s", .flags = FLOW, .variants = INLET,
     .group = 1, .help = "volume that enters in a unit of time"},
    {KEY(boundary, profile, CHOICE), .flags = FLOW, .variants = INLET, .choices = profile_names, .preset = "developed",
     .help = "of a `flow_rate`; `developed` is that of laminar or turbulent flow along a duct of the inlet's shape"},
    {KEY(boundary, pressure, FORMULA), .unit = "Pa", .flags = FLOW, .variants = INLET | OUTLET, .group = 1,
     .otherwise = "0 at an outlet", .help = "pressure held at the opening"},
    {KEY(boundary, resistance, NUMBER), .unit = "Pa s/m3", .unit_2d = "Pa s/m2", .flags = FLOW | NOT_NEGATIVE,
     .variants = OUTLET, .preset = "0", .help = "raises its pressure by this times its flow rate"},
    {KEY(boundary, modulation, TIME_FORMULA), .flags = FLOW, .variants = WALL | INLET | OUTLET,
     .otherwise = "a smooth start at an inlet into fluid at rest",
     .help = "factor on the velocity, flow rate or pressure"},
    {KEY(boundary, turbulence, NUMBER), .flags = FLOW | NOT_NEGATIVE, .variants = INLET, .most = 0.5,
     .otherwise = "that of a turbulent duct or of a wind over rough ground, else 0",
     .help = "intensity of synthetic eddies: their rms over the inlet's mean speed"},
    WALL_KEYS(boundary, WALL),
    {KEY(boundary, temperature, FORMULA), .unit = "K", .flags = FLOW | HEATED, .variants = WALL | INLET | OUTLET,
     .group = 2, .otherwise = "insulated; at an inlet, the reference temperature", .help = "temperature held there"},
    {KEY(boundary, heat_flux, FORMULA), .unit = "W/m2", .flags = FLOW | HEATED, .variants = WALL, .group = 2,
     .help = "heat into the fluid, per area and time"},
    {KEY(boundary, face, CHOICE), .flags = FLOW, .choices = face_names, .group = 3,
     .help = "the face that a port lies in"},
    {KEY(boundary, body, TEXT), .flags = FLOW, .variants = INLET | OUTLET, .group = 3,
     .help = "the inverted mesh on an end of which it lies"},
    {VECTOR(boundary, near), .unit = "m", .flags = FLOW, .variants = INLET | OUTLET,
     .help = "a point near the middle of that end; `check` lists them"},
    {KEY(boundary, min, NUMBERS), .unit = "m", .flags = FLOW, .counts = COUNT_AXES | COUNT_FACE_AXES,
     .otherwise = "the face's", .help = "low corner of a port; the coordinate across the face may be left out"},
    {KEY(boundary, max, NUMBERS), .unit = "m", .flags = FLOW, .counts = COUNT_AXES | COUNT_FACE_AXES,
     .otherwise = "the face's", .help = "high corner of a port"},
    {0},
};

const struct option body_options[] = {
    SHAPE_ROWS,
    {KEY(body, hollow, SWITCH), .flags = FLOW, .variants = MESH, .otherwise = "by how open it is",
     .help = "a thin wall with fluid on both sides, as a bottle is; `no` closes its holes and fills it"},
    {KEY(body, ground, CHOICE), .flags = FLOW, .variants = MESH, .choices = axis_names,
     .help = "the file's upward axis, if the mesh is a sheet of terrain: all below it is solid"},
    {KEY(body, invert, SWITCH), .flags = FLOW, .preset = "no", .help = "the fluid is inside the shape, as in a pipe"},
    {VELOCITY(body), .flags = FLOW, .preset = "0",
     .help = "velocity of the surface, while the body stays put; or a free body's at the start"},
    {KEY(body, spin, NUMBERS), .unit = "rad/s", .flags = FLOW, .counts = COUNT_ONE | COUNT_THREE,
     .help = "angular velocity about `pivot`: anticlockwise about z, or a vector; a free body's at the start"},
    {VECTOR(body, displacement), .unit = "m", .flags = FLOW | OF_TIME,
     .help = "from where its shape lies, as formulas of `t`"},
    {KEY(body, free, SWITCH), .flags = FLOW, .otherwise = "`no`", .help = "the fluid and `fluid.acceleration` move it"},
    {KEY(body, surface, CHOICE), .flags = FLOW, .choices = surface_names,
     .otherwise = "`curved`; `staircase` for images and voxels",
     .help = "whether walls follow the shape between the cells"},
    WALL_KEYS(body, 0),
    {KEY(body, temperature, FORMULA), .unit = "K", .flags = FLOW | HEATED, .otherwise = "insulated", .group = 3,
     .help = "temperature of the surface"},
    {KEY(body, heat_flux, FORMULA), .unit = "W/m2", .flags = FLOW | HEATED, .group = 3,
     .help = "heat released on the surface, per area and time"},
    {KEY(body, material, CHOICE), .flags = FLOW, .choices = solid_material_names,
     .help = "gives the properties that no key does; with [heat], it then conducts"},
    {KEY(body, conductivity, NUMBER), .unit = "W/(m K)", .flags = FLOW | HEATED | POSITIVE, .help = "makes it conduct"},
    {KEY(body, density, NUMBER), .unit = "kg/m3", .flags = FLOW | POSITIVE,
     .help = "of a free body, and for the heat that one stores"},
    {KEY(body, specific_heat, NUMBER), .unit = "J/(kg K)", .flags = FLOW | HEATED | POSITIVE,
     .help = "for the heat that it stores"},
    {KEY(body, power, NUMBER), .unit = "W", .unit_2d = "W/m", .flags = FLOW | HEATED,
     .help = "heat released evenly inside one that conducts, per unit time"},
    {0},
};

const struct option heat_options[] = {
    {KEY(heat, diffusivity, NUMBER), .unit = "m2/s", .flags = FLOW | POSITIVE, .group = 1,
     .help = "thermal diffusivity"},
    {KEY(heat, prandtl, NUMBER), .flags = FLOW | POSITIVE, .group = 1, .help = "viscosity / diffusivity"},
    {KEY(heat, conductivity, NUMBER), .unit = "W/(m K)", .flags = FLOW | POSITIVE, .group = 1, .help = "of the fluid"},
    {VECTOR(heat, buoyancy), .unit = "m/(s2 K)", .flags = FLOW,
     .otherwise = "from `fluid.acceleration` with a material, else 0",
     .help = "acceleration of fluid one degree above the reference temperature"},
    {KEY(heat, reference_temperature, NUMBER), .unit = "K", .flags = FLOW,
     .otherwise = "the inlets', else the mean of those given", .help = "temperature at which fluid has no buoyancy"},
    {KEY(heat, specific_heat, NUMBER), .unit = "J/(kg K)", .flags = FLOW | POSITIVE,
     .otherwise = "the material's, else 1", .help = "scales heat fluxes and rates"},
    {KEY(heat, source, FORMULA), .unit = "W/m3", .flags = FLOW, .preset = "0",
     .help = "heat released in the fluid, per volume and time"},
    {0},
};

const struct option run_options[] = {
    {KEY(run, until, DURATION), .flags = SELECTOR | NOT_NEGATIVE, .choices = until_names, .preset = "steady",
     .help = "when to stop. Left out, a turbulent flow or one with `[average]` runs until its means are known; "
             "`modulation` needs a duration"},
    {KEY(run, limit, DURATION), .flags = POSITIVE, .variants = BIT(RUN_STEADY),
     .otherwise = "500 length/velocity, or more in a fast channel", .help = "when to give up as `not-steady`"},
    {KEY(run, tolerance, NUMBER), .flags = POSITIVE, .variants = BIT(RUN_STEADY), .most = 1,
     .otherwise = "1e-5; looser for `fixed16`; 1% for means",
     .help = "relative change over one flow time that counts as steady, or the standard error of means"},
    {0},
};

const struct option checkpoint_options[] = {
    {KEY(checkpoint, minutes, NUMBER), .flags = POSITIVE, .preset = "15", .help = "wall time between checkpoints"},
    {KEY(checkpoint, final, SWITCH), .otherwise = "yes where a single run took over a minute",
     .help = "keep one at the end, so that the run can be extended"},
    {0},
};

const struct option sweep_options[] = {
    {KEY(sweep, mode, CHOICE), .choices = mode_names, .preset = "grid",
     .help = "every combination of the values, or the lists side by side"},
    {KEY(sweep, points, PATH), .help = "a CSV file with a column for each key and a row for each point"},
    {0},
};
