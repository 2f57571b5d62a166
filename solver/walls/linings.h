/* The links at an opening's rim go to the opening or to the wall whole, so the wall also feels the pressure on a thin
 * ring of the opening. In a pipe of 16 cells that is a twentieth of its force. */
#pragma once

#include "solver/model/problem.h"
#include "solver/model/vec.h"

struct lining {
    int body;          /* the one surface that borders the opening all round; 0 if there is none */
    struct vec excess; /* the force on that which a unit of pressure at the opening gives its links, and not the wall */
};

/* One a surface; g_free the list. All ranks take part. */
struct lining *linings_find(const struct problem *problem);
