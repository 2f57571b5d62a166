#include "solver/model/problem.h"

const char *const collision_names[] = {"regularized", "bgk", "trt", NULL};
const char *const precision_names[] = {"single", "double", "fixed16", NULL};
const char *const layout_names[] = {"auto", "soa", "aos", "packed", NULL};
const char *const order_names[] = {"x-fastest", "x-slowest", NULL};
const char *const schedule_names[] = {"auto", "plain", "inplace", "march", "wavefront", NULL};
