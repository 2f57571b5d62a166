#pragma once

#include "solver/blocks/blocks.h"

/* It has a row for each work-item that goes through the bodies' cells. */
extern const struct table_info table_body_rows;

/* Of one of the bodies that a patch moves, at its present step and in its own units. Any rank may ask. */
bool moving_bodies_pose(struct blocks *blocks, int slot, int surface, struct pose *pose, struct error *error);
