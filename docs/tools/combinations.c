/* The table of supported choices, found by asking the planner about each. */
#include "docs/tools/manual.h"
#include "solver/plan/plan.h"

#include <stdio.h>

enum { PHYSICS_COUNT = STENCIL_COUNT * COLLISION_COUNT * ORDER_COUNT * 4 };

static struct traits physics(int n, enum precision precision)
{
    struct traits traits = {.forced = n & 1, .scalars.count = (int)(n >> 1 & 1), .choices.precision = precision};
    traits.choices.order = (enum order)(n / 4 % ORDER_COUNT);
    traits.collision = (enum collision)(n / 4 / ORDER_COUNT % COLLISION_COUNT);
    traits.stencil = (enum stencil_kind)(n / 4 / ORDER_COUNT / COLLISION_COUNT);
    return traits;
}

static unsigned number_of_reason(GPtrArray *reasons, const char *reason)
{
    guint index = reasons->len;
    if (!g_ptr_array_find_with_equal_func(reasons, reason, g_str_equal, &index))
        g_ptr_array_add(reasons, (void *)reason);
    return index + 1;
}

/* Where nothing runs, the reason is the one given for the simplest physics. */
static void print_cell(GPtrArray *reasons, enum schedule schedule, enum layout layout, enum precision precision)
{
    struct traits traits = physics(0, precision);
    const char *reason = plan_objection(&traits, schedule, layout);
    if (reason) {
        printf(" no (%u) |", number_of_reason(reasons, reason));
        return;
    }
    unsigned seen = 0;
    fputs(" yes", stdout);
    for (int n = 1; n < PHYSICS_COUNT; n++) {
        traits = physics(n, precision);
        reason = plan_objection(&traits, schedule, layout);
        unsigned number = reason ? number_of_reason(reasons, reason) : 0;
        if (number && !(seen >> number & 1)) {
            printf("%s%u", seen ? ", " : ", but (", number);
            seen |= 1U << number;
        }
    }
    fputs(seen ? ") |" : " |", stdout);
}

void print_combinations(void)
{
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    fputs("\n| Schedule | Layout |", stdout);
    for (enum precision precision = PRECISION_SINGLE; precision < PRECISION_COUNT; precision++)
        printf(" `%s` |", precision_names[precision]);
    fputs("\n|", stdout);
    for (int column = 0; column < 2 + PRECISION_COUNT; column++)
        fputs("---|", stdout);
    for (enum schedule schedule = SCHEDULE_PLAIN; schedule < SCHEDULE_COUNT; schedule++)
        for (enum layout layout = LAYOUT_SOA; layout < LAYOUT_COUNT; layout++) {
            printf("\n| `%s` | `%s` |", schedule_names[schedule], layout_names[layout]);
            for (enum precision precision = PRECISION_SINGLE; precision < PRECISION_COUNT; precision++)
                print_cell(reasons, schedule, layout, precision);
        }
    puts("\n");
    for (guint n = 0; n < reasons->len; n++)
        printf("%u. %s.\n", n + 1, (const char *)reasons->pdata[n]);
}
