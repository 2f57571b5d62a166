/* A problem's boundaries, turned into the tables that kernels read (enum table). */
#pragma once

#include "kernels/shared.h"
#include "solver/boundary/outlet_model.h"
#include "solver/geometry/interpolate.h"
#include "solver/plan/plan.h"

/* Rows hold bytes, or doubles that become the plan's precision on their way to the device. */
struct table_row {
    int bytes, reals;
};

struct table_row table_row_of(enum table table, const struct plan *plan);

/* The links of pressure openings in one span: they follow one another in the table, and among those of the grid. */
struct outlet_run {
    int64_t first, first_of_all, count;
};

/* What the weight of the fluid at rest does to a surface. */
struct buoyancy {
    double force[3], torque[3];
};

struct tables {
    const struct problem *problem;
    const struct plan *plan;
    GArray *rows[TABLE_COUNT]; /* NULL for a table that starts as zeros */
    size_t counts[TABLE_COUNT];
    /* These outlast tables_forget_rows. */
    unsigned *drives; /* by surface: 0, or 1 + its first column of drives */
    unsigned drive_count;
    GArray *chunk_surfaces;      /* int: the surface of each chunk of tallies */
    struct buoyancy *buoyancies; /* by surface */
    struct outlet_model outlets;
    struct outlet_run outlet_runs[SPAN_COUNT];
    int64_t all_outlet_links; /* of the whole grid */
    struct interpolation *probes;
};

/* All of the problem's ranks take part. */
void tables_build(struct tables *tables, const struct problem *problem, const struct plan *plan);
void tables_forget_rows(struct tables *tables);
void tables_free(struct tables *tables);
/* Sets all but where the tables lie. */
void tables_fill_parameters(const struct tables *tables, struct parameters *parameters);
/* The row of drives for the step that starts at `step`. */
void drives_fill(const struct tables *tables, int64_t step, double *row);

/* ---- The parts of tables_build ---- */

#define TABLE_ROW(tables, type, table, n) (((type *)(void *)(tables)->rows[table]->data)[n])

GArray *tables_start(struct tables *tables, enum table table);
/* Puts a double into the plan's precision. */
number number_of(const struct plan *plan, double value);

/* The cuts of one of the plan's spans. */
struct span_cuts {
    size_t first, end;
    int shift;
};

struct span_cuts tables_cuts(const struct tables *tables, int span);
/* The index in storage of a cell of the grid, in the span with this shift. */
unsigned tables_cell(const struct tables *tables, const int at[3], int shift);

/* How one cut link of the flow or the heat acts. */
struct rule {
    double value, shape;
    unsigned info;
    bool ruled, sharing;
    bool unique; /* no other link is likely to equal it, or it will change */
};

/* Link i is the cut's direction or its heat link; `unfed` has the cell's links along which nothing streams in. */
struct rule rule_of(const struct tables *tables, const struct cut *cut, int i, unsigned unfed);

void drives_lay_out(struct tables *tables);
/* Classes, segments, patterns and links. */
void patterns_build(struct tables *tables);
const struct pattern *pattern_at(const struct tables *tables, int64_t cell);
unsigned pattern_link(const struct pattern *pattern, int i);
/* Lists and groups, for the schedules that stream in place. */
void link_lists_build(struct tables *tables);
/* Where a march may leave out its code for boundaries. */
void bulk_walks_build(struct tables *tables);
/* Tallies, chunks and buoyancies. */
void tallies_build(struct tables *tables);
void outlets_build(struct tables *tables);
void seals_build(struct tables *tables);
void eddies_build(struct tables *tables);
