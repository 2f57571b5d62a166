/* Chooses the plan of a long run by timing. The run's first seconds show how long it will be, so a short run pays
 * nothing; a long one starts again on the winner. Winners are kept in the user's cache folder. Ranks that share a
 * run keep the rules' plan. */
#pragma once

#include "app/run/run.h"
#include "solver/simulation/tuning.h"

/* Of one open simulation. */
struct tuner {
    struct plan usual;       /* the rules' */
    struct candidate chosen; /* its schedule is auto for the usual plan */
    int points;              /* that the simulation will run */
    bool settled;
    double seconds, steps; /* of the rounds so far */
};

/* Takes the rules' plan, and changes it to the one that the run had if it is being resumed. */
void tuner_start(struct tuner *tuner, struct plan *plan, const struct run *run, int points);
/* Puts the plan in the record of the run's folder. */
bool tuner_record(const struct tuner *tuner, const struct run *run, struct error *error);
/* Follows each round. It may replace the simulation, and then starts the runs, one a slot or NULL, again.
 */
bool tuner_learn(struct tuner *tuner, struct resources *resources, struct run **runs, int64_t steps, double seconds,
                 struct error *error);
