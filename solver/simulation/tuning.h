/* Finding the fastest plan by timing a few, where rules made for other hardware might choose badly. */
#pragma once

#include "solver/plan/plan.h"

/* What sets a plan apart from the others with its traits. */
struct candidate {
    enum schedule schedule;
    int caution;
    int depth; /* 0 for the rule's */
};

/* What is known of equal traits on one device. It starts as zeros. */
struct ranking {
    struct candidate best; /* its schedule is auto until another plan has beaten the rules' */
    int tried;             /* how many of the candidates have been timed */
};

/* As in "march 1 0"; g_free it. */
char *candidate_text(struct candidate candidate);
bool candidate_parse(struct candidate *candidate, const char *text);
/* Changes a plan from plan_choose. False, with the plan as it was, if the candidate cannot run or the user named a
 * schedule. */
bool candidate_apply(struct candidate candidate, struct plan *plan, const struct device_info *device);

/* A name for all that a ranking depends on: the device, its driver, the traits and the kernels' source. g_free it. */
char *tuning_key(const struct plan *usual, const struct device_info *device);
bool tuning_is_complete(const struct ranking *ranking, const struct plan *usual);

struct allowance {
    double seconds;
    double seconds_a_plan; /* a first guess at what it takes to build, load and time one */
    int (*stop)(void);     /* asked between plans */
};

/* Times the best plan so far, then goes on through the candidates as far as it is allowed. One that fails is passed
 * over. No other simulation should be open. */
void tuning_continue(struct ranking *ranking, const struct plan *usual, const struct problem *problem,
                     const struct device *device, struct allowance allowance);
