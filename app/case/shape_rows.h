/* The keys of a shape, which bodies and zones share. Their values lie in the struct body_settings of options.h. */
#pragma once

#include "app/case/limits.h"
#include "app/case/option_rows.h"

/* In the order of enum body_shape. */
static const char *const shape_names[] = {"circle", "sphere", "cylinder", "box",     "naca", "formula",
                                          "mesh",   "image",  "voxels",   "airfoil", NULL};

#define ROUND (BIT(BODY_CIRCLE) | BIT(BODY_SPHERE) | BIT(BODY_CYLINDER))
#define MASKS (BIT(BODY_IMAGE) | BIT(BODY_VOXELS))
#define WINGS (BIT(BODY_NACA) | BIT(BODY_AIRFOIL))
#define MESH BIT(BODY_MESH)

// clang-format off
#define SHAPE_ROWS \
    {KEY(body, shape, CHOICE), .flags = FLOW | SELECTOR | REQUIRED, .choices = shape_names, .help = "kind of shape"}, \
    {KEY(body, center, NUMBERS), .unit = "m", .flags = FLOW, .counts = COUNT_AXES | COUNT_TWO, \
     .variants = ROUND | MESH, .group = 1, .otherwise = "required; for a mesh, as in the file", \
     .help = "position of the centre"}, \
    {KEY(body, radius, NUMBER), .unit = "m", .flags = FLOW | POSITIVE | REQUIRED, .variants = ROUND, \
     .help = "radius"}, \
    {KEY(body, axis, CHOICE), .flags = FLOW, .variants = BIT(BODY_CYLINDER), .choices = axis_names, .preset = "z", \
     .help = "direction of the axis"}, \
    {KEY(body, length, NUMBER), .unit = "m", .flags = FLOW | POSITIVE, .variants = BIT(BODY_CYLINDER), \
     .otherwise = "endless", .help = "length along the axis"}, \
    {VECTOR(body, min), .unit = "m", .flags = FLOW, .variants = BIT(BODY_BOX) | MASKS, \
     .otherwise = "required; for a file, the domain's", .help = "low corner"}, \
    {VECTOR(body, max), .unit = "m", .flags = FLOW, .variants = BIT(BODY_BOX) | MASKS, \
     .otherwise = "required; for a file, the domain's", .help = "high corner"}, \
    {KEY(body, digits, TEXT), .flags = FLOW | REQUIRED, .variants = BIT(BODY_NACA), \
     .help = "four or five digits, as in `0012` or `23012`"}, \
    {KEY(body, chord, NUMBER), .unit = "m", .flags = FLOW | POSITIVE | REQUIRED, .variants = WINGS, \
     .help = "chord"}, \
    {KEY(body, at, NUMBERS), .unit = "m", .flags = FLOW | REQUIRED, .counts = COUNT_AXES | COUNT_TWO, \
     .variants = WINGS, .help = "leading edge, at zero attack"}, \
    {KEY(body, attack, NUMBER), .unit = "deg", .flags = FLOW, .variants = WINGS, .preset = "0", \
     .help = "degrees, nose up, about the quarter chord"}, \
    {KEY(body, inside, FORMULA), .unit = ANY_UNIT, .flags = FLOW | REQUIRED, .variants = BIT(BODY_FORMULA), \
     .help = "negative inside"}, \
    {KEY(body, file, PATH), .flags = FLOW | REQUIRED | FOLDER, .variants = MESH | MASKS | BIT(BODY_AIRFOIL), \
     .help = "in one of the formats of [Geometry](geometry.md#shapes), perhaps gzipped"}, \
    {KEY(body, scale, NUMBER), .unit = "m", .flags = FLOW | POSITIVE, .variants = MESH, .group = 2, .preset = "1", \
     .help = "what 1 is in the file's coordinates, as in `1 mm`"}, \
    {KEY(body, fit, NUMBER), .unit = "m", .flags = FLOW | POSITIVE, .variants = MESH, .group = 2, \
     .help = "length to give the longest side"}, \
    {VECTOR(body, offset), .unit = "m", .flags = FLOW, .variants = MESH, .group = 1, .help = "shift, after scaling"}, \
    {KEY(body, counts, NUMBERS), .flags = FLOW | POSITIVE | WHOLE | EXTENTS, .counts = COUNT_AXES, \
     .variants = BIT(BODY_VOXELS), .most = LIMIT_AXIS_CELLS, .otherwise = "required for a raw file", \
     .help = "voxels along each axis"}, \
    {KEY(body, solid, VALUES), .unit = ANY_UNIT, .flags = FLOW, .variants = BIT(BODY_VOXELS), .otherwise = "`v != 0`", \
     .help = "the values that are solid, as in `0` or `1, 3` or `v > 128`"}, \
    {KEY(body, angle, NUMBERS), .unit = "deg", .flags = FLOW | OF_TIME, .counts = COUNT_ONE | COUNT_THREE, \
     .preset = "0", .help = "degrees anticlockwise about z; or three, about x, then y, then z. A body's may use `t`"}, \
    {VECTOR(body, pivot), .unit = "m", .flags = FLOW, .otherwise = "the shape's centre", \
     .help = "point that `angle` and `spin` turn about, and a body's torques are taken about"}
// clang-format on
