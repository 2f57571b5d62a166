#include "app/case/options.h"

#include "app/case/limits.h"
#include "app/picture/colormap.h"
#include "solver/model/problem.h"

const char *const face_names[] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax", NULL};

/* Each in the order of its enum. */
static const char *const stencil_names[] = {"d2q9", "d3q19", "d3q27", NULL};
static const char *const type_names[] = {"wall", "slip", "inlet", "outlet", NULL};
static const char *const shape_names[] = {"circle",  "sphere", "cylinder", "box",    "naca",
                                          "formula", "mesh",   "image",    "voxels", NULL};
static const char *const surface_names[] = {"curved", "staircase", NULL};
static const char *const until_names[] = {"steady", NULL};
static const char *const view_names[] = {"slice", "3d", NULL};
static const char *const mode_names[] = {"grid", "zip", NULL};

#define KEY(section, member, kind)                                                                                     \
    .key = #member, .type = OPTION_##kind, .offset = offsetof(struct section##_settings, member)
#define VECTOR(section, member) KEY(section, member, NUMBERS), .counts = COUNT_AXES
#define VELOCITY(section) KEY(section, velocity, FORMULAS), .counts = COUNT_AXES
#define BIT(variant) (1U << (variant))

static const struct option no_options[] = {{0}};

static const struct option domain_options[] = {
    {KEY(domain, size, NUMBERS), .flags = FLOW | POSITIVE | EXTENTS, .counts = COUNT_TWO | COUNT_THREE,
     .help = "sides of the box: two for 2D, three for 3D"},
    {KEY(domain, cells, NUMBERS), .flags = FLOW | POSITIVE | WHOLE | EXTENTS, .counts = COUNT_ONE | COUNT_AXES,
     .most = LIMIT_AXIS_CELLS, .otherwise = "those of an image or voxel body",
     .help = "cells along x, or along each axis"},
    {KEY(domain, spacing, NUMBER), .flags = FLOW | POSITIVE, .help = "side of one cell"},
    {VECTOR(domain, origin), .flags = FLOW, .preset = "0", .help = "low corner of the box"},
    {KEY(domain, periodic, AXES), .flags = FLOW, .preset = "none", .help = "axes that wrap around, as in `x, z`"},
    {0},
};

static const struct option fluid_options[] = {
    {KEY(fluid, viscosity, NUMBER), .flags = FLOW | POSITIVE, .group = 1, .help = "kinematic viscosity"},
    {KEY(fluid, reynolds, NUMBER), .flags = FLOW | POSITIVE, .group = 1,
     .help = "reference velocity × reference length / viscosity"},
    {KEY(fluid, density, NUMBER), .flags = FLOW | POSITIVE, .preset = "1",
     .help = "scales pressures, stresses and forces"},
    {VECTOR(fluid, acceleration), .flags = FLOW, .preset = "0", .help = "body force per unit mass"},
    {0},
};

static const struct option reference_options[] = {
    {KEY(reference, length, NUMBER), .flags = FLOW | POSITIVE, .otherwise = "derived",
     .help = "for the Reynolds, Strouhal and Nusselt numbers"},
    {KEY(reference, velocity, NUMBER), .flags = FLOW | POSITIVE, .otherwise = "derived",
     .help = "for the Reynolds and Strouhal numbers and the force coefficients"},
    {KEY(reference, area, NUMBER), .flags = FLOW | POSITIVE, .otherwise = "derived",
     .help = "for the force coefficients"},
    {KEY(reference, temperature_difference, NUMBER), .flags = FLOW | POSITIVE | HEATED, .otherwise = "derived",
     .help = "for Nusselt numbers"},
    {0},
};

/* After `auto`, in the order of enum collision. */
static const char *const collision_choices[] = {"auto", "regularized", "bgk", "trt", NULL};

static const struct option lattice_options[] = {
    {KEY(lattice, stencil, CHOICE), .flags = FLOW, .choices = stencil_names, .otherwise = "`d2q9` in 2D, `d3q19` in 3D",
     .help = "set of velocities"},
    {KEY(lattice, collision, CHOICE), .flags = FLOW, .choices = collision_choices, .preset = "auto",
     .help = "collision operator; `auto` takes `trt` for creeping flow, and else `regularized`"},
    {KEY(lattice, smagorinsky, NUMBER), .flags = FLOW | NOT_NEGATIVE, .most = 1, .preset = "0",
     .help = "constant of the large-eddy model, usually 0.1 to 0.17; 0 turns it off"},
    {KEY(lattice, speed, NUMBER), .flags = FLOW | POSITIVE, .group = 1, .most = 1, .otherwise = "derived",
     .help = "cells that the fastest fluid moves in a step"},
    {KEY(lattice, tau, NUMBER), .flags = FLOW | POSITIVE, .group = 1, .help = "relaxation time, above 0.5"},
    {KEY(lattice, dt, NUMBER), .flags = FLOW | POSITIVE, .group = 1, .help = "time step"},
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

static const struct option initial_options[] = {
    {VELOCITY(initial), .flags = FLOW, .otherwise = "an open stream's own, else 0", .help = "velocity at the start"},
    {KEY(initial, pressure, FORMULA), .flags = FLOW, .otherwise = "that of the openings, else 0",
     .help = "pressure at the start"},
    {KEY(initial, temperature, FORMULA), .flags = FLOW | HEATED, .otherwise = "the reference temperature",
     .help = "temperature at the start"},
    {0},
};

#define WALL BIT(BOUNDARY_WALL)
#define INLET BIT(BOUNDARY_INLET)
#define OUTLET BIT(BOUNDARY_OUTLET)

static const struct option boundary_options[] = {
    {KEY(boundary, type, CHOICE), .flags = FLOW | SELECTOR, .choices = type_names, .preset = "wall",
     .help = "kind of boundary"},
    {VELOCITY(boundary), .flags = FLOW, .variants = WALL | INLET, .group = 1,
     .help = "velocity of the fluid there; a wall can only slide along itself"},
    {KEY(boundary, pressure, FORMULA), .flags = FLOW, .variants = INLET | OUTLET, .group = 1,
     .otherwise = "0 at an outlet", .help = "pressure held at the opening"},
    {KEY(boundary, modulation, TIME_FORMULA), .flags = FLOW, .variants = WALL | INLET | OUTLET,
     .otherwise = "a smooth start at an inlet into fluid at rest", .help = "factor on the velocity or pressure"},
    {KEY(boundary, temperature, FORMULA), .flags = FLOW | HEATED, .variants = WALL | INLET | OUTLET, .group = 2,
     .otherwise = "insulated; at an inlet, the reference temperature", .help = "temperature held there"},
    {KEY(boundary, heat_flux, FORMULA), .flags = FLOW | HEATED, .variants = WALL, .group = 2,
     .help = "heat into the fluid, per area and time"},
    {KEY(boundary, face, CHOICE), .flags = FLOW, .choices = face_names, .help = "the face that a port lies in"},
    {KEY(boundary, min, NUMBERS), .flags = FLOW, .counts = COUNT_AXES | COUNT_FACE_AXES, .otherwise = "the face's",
     .help = "low corner of a port; the coordinate across the face may be left out"},
    {KEY(boundary, max, NUMBERS), .flags = FLOW, .counts = COUNT_AXES | COUNT_FACE_AXES, .otherwise = "the face's",
     .help = "high corner of a port"},
    {0},
};

#define ROUND (BIT(BODY_CIRCLE) | BIT(BODY_SPHERE) | BIT(BODY_CYLINDER))
#define MASKS (BIT(BODY_IMAGE) | BIT(BODY_VOXELS))
#define NACA BIT(BODY_NACA)
#define MESH BIT(BODY_MESH)

static const struct option body_options[] = {
    {KEY(body, shape, CHOICE), .flags = FLOW | SELECTOR | REQUIRED, .choices = shape_names, .help = "kind of body"},
    {KEY(body, center, NUMBERS), .flags = FLOW, .counts = COUNT_AXES | COUNT_TWO, .variants = ROUND | MESH, .group = 1,
     .otherwise = "required; for a mesh, as in the file", .help = "position of the centre"},
    {KEY(body, radius, NUMBER), .flags = FLOW | POSITIVE | REQUIRED, .variants = ROUND, .help = "radius"},
    {KEY(body, axis, CHOICE), .flags = FLOW, .variants = BIT(BODY_CYLINDER), .choices = axis_names, .preset = "z",
     .help = "direction of the axis"},
    {KEY(body, length, NUMBER), .flags = FLOW | POSITIVE, .variants = BIT(BODY_CYLINDER), .otherwise = "endless",
     .help = "length along the axis"},
    {VECTOR(body, min), .flags = FLOW, .variants = BIT(BODY_BOX) | MASKS,
     .otherwise = "required; for a file, the domain's", .help = "low corner"},
    {VECTOR(body, max), .flags = FLOW, .variants = BIT(BODY_BOX) | MASKS,
     .otherwise = "required; for a file, the domain's", .help = "high corner"},
    {KEY(body, digits, TEXT), .flags = FLOW | REQUIRED, .variants = NACA,
     .help = "four or five digits, as in `0012` or `23012`"},
    {KEY(body, chord, NUMBER), .flags = FLOW | POSITIVE | REQUIRED, .variants = NACA, .help = "chord"},
    {KEY(body, at, NUMBERS), .flags = FLOW | REQUIRED, .counts = COUNT_AXES | COUNT_TWO, .variants = NACA,
     .help = "leading edge, at zero attack"},
    {KEY(body, attack, NUMBER), .flags = FLOW, .variants = NACA, .preset = "0",
     .help = "degrees, nose up, about the quarter chord"},
    {KEY(body, inside, FORMULA), .flags = FLOW | REQUIRED, .variants = BIT(BODY_FORMULA),
     .help = "negative in the solid"},
    {KEY(body, file, PATH), .flags = FLOW | REQUIRED, .variants = MESH | MASKS,
     .help = "an STL mesh; a PNG whose dark, opaque pixels are solid and whose top is the largest y; or raw bytes, x "
             "fastest, solid where not 0"},
    {KEY(body, scale, NUMBER), .flags = FLOW | POSITIVE, .variants = MESH, .group = 2, .preset = "1",
     .help = "factor on the file's coordinates: 0.001 from millimetres to metres"},
    {KEY(body, fit, NUMBER), .flags = FLOW | POSITIVE, .variants = MESH, .group = 2,
     .help = "length to give the longest side"},
    {VECTOR(body, offset), .flags = FLOW, .variants = MESH, .group = 1, .help = "shift, after scaling"},
    {KEY(body, hollow, SWITCH), .flags = FLOW, .variants = MESH, .otherwise = "by how open it is",
     .help = "a thin wall with fluid on both sides, as a bottle is; `no` closes its holes and fills it"},
    {KEY(body, counts, NUMBERS), .flags = FLOW | POSITIVE | WHOLE | EXTENTS | REQUIRED, .counts = COUNT_AXES,
     .variants = BIT(BODY_VOXELS), .most = LIMIT_AXIS_CELLS, .help = "voxels along each axis"},
    {KEY(body, angle, NUMBERS), .flags = FLOW, .counts = COUNT_ONE | COUNT_THREE, .preset = "0",
     .help = "degrees anticlockwise about z; or three, about x, then y, then z"},
    {VECTOR(body, pivot), .flags = FLOW, .otherwise = "the body's centre",
     .help = "point that `angle` turns about, and torques are taken about"},
    {KEY(body, invert, SWITCH), .flags = FLOW, .preset = "no", .help = "the fluid is inside the shape, as in a pipe"},
    {VELOCITY(body), .flags = FLOW, .preset = "0", .help = "velocity of the surface; the body itself stays put"},
    {KEY(body, surface, CHOICE), .flags = FLOW, .choices = surface_names,
     .otherwise = "`curved`; `staircase` for images and voxels",
     .help = "whether walls follow the shape between the cells"},
    {KEY(body, temperature, FORMULA), .flags = FLOW | HEATED, .otherwise = "insulated",
     .help = "temperature of the surface"},
    {0},
};

static const struct option heat_options[] = {
    {KEY(heat, diffusivity, NUMBER), .flags = FLOW | POSITIVE, .group = 1, .help = "thermal diffusivity"},
    {KEY(heat, prandtl, NUMBER), .flags = FLOW | POSITIVE, .group = 1, .help = "viscosity / diffusivity"},
    {VECTOR(heat, buoyancy), .flags = FLOW, .preset = "0",
     .help = "acceleration of fluid one degree above the reference temperature"},
    {KEY(heat, reference_temperature, NUMBER), .flags = FLOW, .otherwise = "the inlets', else the mean of those given",
     .help = "temperature at which fluid has no buoyancy"},
    {KEY(heat, specific_heat, NUMBER), .flags = FLOW | POSITIVE, .preset = "1", .help = "scales heat fluxes and rates"},
    {0},
};

static const struct option run_options[] = {
    {KEY(run, until, DURATION), .flags = SELECTOR | NOT_NEGATIVE, .choices = until_names, .preset = "steady",
     .help = "when to stop; `modulation` and `[average]` need a duration"},
    {KEY(run, limit, DURATION), .flags = POSITIVE, .variants = BIT(RUN_STEADY),
     .otherwise = "500 length/velocity, or more in a fast channel", .help = "when to give up as `not-steady`"},
    {KEY(run, tolerance, NUMBER), .flags = POSITIVE, .variants = BIT(RUN_STEADY), .most = 1,
     .otherwise = "1e-5; looser for `fixed16`", .help = "relative change over one flow time that counts as steady"},
    {0},
};

static const struct option history_options[] = {
    {KEY(history, every, DURATION), .flags = POSITIVE,
     .otherwise = "about 20 samples a flow time with bodies, probes or `[average]`, else one; 50 or more in a long run",
     .help = "interval between samples"},
    {0},
};

static const struct option average_options[] = {
    {KEY(average, from, DURATION), .flags = FLOW | NOT_NEGATIVE | REQUIRED, .help = "when to start gathering"},
    {0},
};

static const struct option probe_options[] = {
    {VECTOR(probe, at), .flags = FLOW | REQUIRED, .help = "position, in the fluid or on a surface"},
    {0},
};

static const struct option line_options[] = {
    {VECTOR(line, from), .flags = REQUIRED, .help = "first point"},
    {VECTOR(line, to), .flags = REQUIRED, .help = "last point"},
    {KEY(line, points, NUMBER), .flags = POSITIVE | WHOLE, .most = LIMIT_LINE_POINTS, .otherwise = "one a cell",
     .help = "evenly spaced points, both ends included"},
    {0},
};

#define EVERY(section)                                                                                                 \
    {                                                                                                                  \
        KEY(section, every, DURATION), .flags = FRAMES | POSITIVE, .otherwise = "only at the end",                     \
                                       .help = "interval between numbered frames"                                      \
    }
#define REGION(section)                                                                                                \
    {                                                                                                                  \
        KEY(section, region, NUMBERS), .flags = FRAMES, .counts = COUNT_CORNERS, .otherwise = "the domain",            \
                                       .help = "low corner, then high corner, as in `(0, 0), (2, 1)`"                  \
    }
#define STRIDE                                                                                                         \
    {                                                                                                                  \
        KEY(volume, stride, NUMBERS), .flags = FRAMES | POSITIVE | WHOLE, .counts = COUNT_ONE | COUNT_AXES,            \
                                      .most = LIMIT_AXIS_CELLS, .preset = "1", .help = "keep every n-th cell"          \
    }
#define FIELDS                                                                                                         \
    {                                                                                                                  \
        KEY(volume, fields, FIELDS),                                                                                   \
            .flags = FRAMES,                                                                                           \
            .otherwise = "`velocity, pressure, solid`, and the temperature and mean velocity where there are any",     \
            .help = "what to write; `none` writes no file"                                                             \
    }

static const struct option image_options[] = {
    {KEY(image, view, CHOICE), .flags = FRAMES | SELECTOR, .choices = view_names, .preset = "slice",
     .help = "a plane, or a shaded isosurface with the bodies"},
    {KEY(image, field, FIELD), .flags = FRAMES, .otherwise = "`speed`; `q` for `3d`", .help = "what to draw"},
    EVERY(image),
    {KEY(image, range, NUMBERS), .counts = COUNT_TWO, .otherwise = "from the flow", .help = "ends of the colour scale"},
    {KEY(image, colormap, CHOICE), .choices = colormap_names, .preset = "auto", .help = "colours"},
    {KEY(image, streamlines, SWITCH), .variants = BIT(VIEW_SLICE), .preset = "no", .help = "draw streamlines"},
    REGION(image),
    {KEY(image, width, NUMBER), .flags = FRAMES | POSITIVE | WHOLE, .most = LIMIT_IMAGE_WIDTH,
     .otherwise = "to suit the domain", .help = "in pixels"},
    {KEY(image, slice, SLICE), .flags = FRAMES | ONLY_3D, .variants = BIT(VIEW_SLICE), .otherwise = "the middle of z",
     .help = "the plane, as in `y = 0.5`; an axis alone is its middle"},
    {KEY(image, level, NUMBER), .variants = BIT(VIEW_3D), .otherwise = "from the flow",
     .help = "value of the isosurface"},
    {KEY(image, camera, NUMBERS), .counts = COUNT_TWO | COUNT_THREE, .variants = BIT(VIEW_3D),
     .otherwise = "an oblique view", .help = "azimuth and elevation in degrees, then perhaps a zoom factor"},
    {KEY(image, bare, SWITCH), .flags = FRAMES, .preset = "no", .help = "one pixel a cell, with no axes or text"},
    {KEY(image, animate, SWITCH), .preset = "no", .help = "also join the frames in an animated PNG"},
    {0},
};

static const struct option vtk_options[] = {
    FIELDS,
    EVERY(volume),
    REGION(volume),
    STRIDE,
    {KEY(volume, compress, SWITCH), .preset = "no", .help = "compress with zlib: smaller, but slower"},
    {0},
};

static const struct option array_options[] = {FIELDS, EVERY(volume), REGION(volume), STRIDE, {0}};

static const struct option checkpoint_options[] = {
    {KEY(checkpoint, minutes, NUMBER), .flags = POSITIVE, .preset = "15", .help = "wall time between checkpoints"},
    {KEY(checkpoint, final, SWITCH), .otherwise = "yes where a single run took over a minute",
     .help = "keep one at the end, so that the run can be extended"},
    {0},
};

static const struct option sweep_options[] = {
    {KEY(sweep, mode, CHOICE), .choices = mode_names, .preset = "grid",
     .help = "every combination of the values, or the lists side by side"},
    {0},
};

#define OF(section) section##_options, sizeof(struct section##_settings)

const struct section_type section_types[SECTION_COUNT] = {
    [SECTION_PARAMETERS] =
        {"parameters", NULL, no_options, sizeof(struct heading),
         "Any `name = formula`, in any order, for use in other values. Names keep their letter case, "
         "and `x`, `y`, `z`, `t` and `pi` are taken."},
    [SECTION_DOMAIN] = {"domain", NULL, OF(domain),
                        "The box. Give two of `size`, `cells` and `spacing`; with `cells` alone the case is in lattice "
                        "units, dx = dt = 1. Cells are cubes, so a side is rounded to whole cells, with a note."},
    [SECTION_FLUID] = {"fluid", NULL, OF(fluid), "The fluid. It needs `viscosity` or `reynolds`."},
    [SECTION_REFERENCE] = {"reference", NULL, OF(reference), "The scales behind dimensionless numbers."},
    [SECTION_LATTICE] = {"lattice", NULL, OF(lattice),
                         "The numerical scheme. A choice made here is honoured or refused, never changed."},
    [SECTION_INITIAL] = {"initial", NULL, OF(initial), "The state at time 0."},
    [SECTION_BOUNDARY] = {"boundary", "xmin", OF(boundary),
                          "A face of the box, if the name is one of `xmin` to `zmax`; under any other name, a "
                          "rectangular port within a face. A face that is never mentioned is a wall at rest."},
    [SECTION_BODY] = {"body", "wing", OF(body), "A solid in the flow."},
    [SECTION_HEAT] = {"heat", NULL, OF(heat),
                      "Adds a temperature, or any other passive scalar. It needs `diffusivity` or `prandtl`."},
    [SECTION_RUN] = {"run", NULL, OF(run), "How long to run."},
    [SECTION_HISTORY] = {"history", NULL, OF(history),
                         "The rows of `history.csv`, which are also the samples that `[average]` uses."},
    [SECTION_AVERAGE] = {"average", NULL, OF(average),
                         "Gathers statistics of every quantity, and the `mean_` and `rms_` fields."},
    [SECTION_PROBE] = {"probe", "wake", OF(probe), "A point whose values go into the history."},
    [SECTION_LINE] = {"line", "centre", OF(line), "A profile at the end of the run, as a table and a plot."},
    [SECTION_IMAGE] = {"image", "vorticity", OF(image), "A picture. A case that names none gets `speed.png`."},
    [SECTION_VTK] = {"vtk", NULL, vtk_options, sizeof(struct volume_settings),
                     "Fields for ParaView. The last step is written even without this section."},
    [SECTION_ARRAY] = {"array", NULL, array_options, sizeof(struct volume_settings), "Fields as NumPy files."},
    [SECTION_CHECKPOINT] = {"checkpoint", NULL, OF(checkpoint), "The states that `--resume` goes on from."},
    [SECTION_SWEEP] = {"sweep", NULL, OF(sweep),
                       "Any `KEY = values`, to run the case once for each value: a list, `linspace(a, b, n)`, "
                       "`geomspace(a, b, n)` or a file pattern, with vectors in brackets."},
};

const struct option *option_find(enum section_id section, const char *key)
{
    for (const struct option *option = section_types[section].options; option->key; option++)
        if (g_ascii_strcasecmp(option->key, key) == 0)
            return option;
    return NULL;
}

const struct option *option_selector(enum section_id section)
{
    const struct option *first = section_types[section].options;
    return first->flags & SELECTOR ? first : NULL;
}
