/* How problems of one shape are computed on one device. */
#pragma once

#include "solver/model/problem.h"
#include "solver/opencl/device.h"

/* All that the kernels' source depends on. Problems with equal forms can share a simulation. */
struct form {
    struct grid grid;
    enum stencil_kind stencil;
    enum collision collision;
    struct choices choices; /* as asked for */
    bool forced, smagorinsky, heat, means;
    bool bodies, curved, velocity_openings, pressure_openings, modulated;
};

/* Needs no geometry. */
struct form form_of(const struct problem *problem);
bool form_equal(const struct form *a, const struct form *b);

struct plan {
    struct form form;
    enum schedule schedule; /* never auto */
    enum layout layout;     /* never auto */
    int slots;
    uint64_t device_bytes; /* of all slots, without the tables of cut links */
};

/* The fastest plan for up to `slots` problems of a form; plan->slots says how many it takes at once. Refuses choices
 * that cannot be honoured (ERROR_INPUT) and a grid that does not fit the device (ERROR_DEVICE), before allocating. */
bool plan_choose(struct plan *plan, const struct form *form, int slots, const struct device_info *device,
                 struct error *error);
