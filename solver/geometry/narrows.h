/* Passages too narrow for the lattice, where the flow has no other way. */
#pragma once

#include "solver/model/problem.h"

/* In cells. The cells of a mask or voxel file are the data, and are never too narrow. */
enum { NARROWEST_PASSAGE = 2 };

struct narrows {
    double width, at[3];
    int surface; /* the opening that is cut off, or a face of the periodic axis */
};

/* Finds the narrowest place on the widest path from an opening to any other, or round one of the periodic axes that
 * have a bit in `axes`. False if there is none that narrow. All of the problem's ranks take part. */
bool narrows_find(const struct problem *problem, unsigned axes, struct narrows *narrows);
