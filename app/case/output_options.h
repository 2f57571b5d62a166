/* The keys of the sections that ask for results. */
#pragma once

#include "app/case/sections.h"

struct history_settings {
    struct heading heading;
    struct value every;
};

struct average_settings {
    struct heading heading;
    struct value from;
};

struct probe_settings {
    struct heading heading;
    struct value at;
};

struct line_settings {
    struct heading heading;
    struct value from, to, points;
};

struct surface_settings {
    struct heading heading;
    struct value body, fields;
};

struct plot_settings {
    struct heading heading;
    struct value x, y, title, x_label, y_label, log, width;
};

struct image_settings {
    struct heading heading;
    struct value view, field, every, range, colormap, streamlines, region, width, slice, level, camera, bare, animate,
        body, up, title, label;
};

/* [vtk] and [array] */
struct volume_settings {
    struct heading heading;
    struct value fields, every, region, stride, compress;
};

extern const struct option history_options[], average_options[], probe_options[], line_options[], surface_options[],
    plot_options[], image_options[], vtk_options[], array_options[];
