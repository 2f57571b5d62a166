/* The fields that a case lists, and the ways in which an image can show one. */
#pragma once

#include "app/case/limits.h"
#include "solver/model/field.h"

enum { FIELD_LIST_MAX = (FIELD_BASE_COUNT + LIMIT_SCALARS) * FORM_COUNT };

struct field_list {
    int count;
    struct field items[FIELD_LIST_MAX];
};

enum view { VIEW_SLICE, VIEW_3D, VIEW_SURFACE };
