/* Moments are sums over a 3 x 3 x 3 block of populations, and these separate by axis: along each, three values give
 * their sum, their difference and the sum of the outer two. That shares most of the additions. */
#include "solver/plan/defines.h"

#include <string.h>

struct term {
    int sign; /* 0 for a term that is absent */
    char name[12];
};

struct summer {
    GString *text;
    int temporaries;
};

static struct term combine(struct summer *summer, struct term a, struct term b, int sign)
{
    b.sign *= sign;
    if (!a.sign || !b.sign)
        return a.sign ? a : b;
    struct term sum = {a.sign, ""};
    g_snprintf(sum.name, sizeof sum.name, "t%d", summer->temporaries++);
    g_string_append_printf(summer->text, "    real %s = %s %c %s;\n", sum.name, a.name, a.sign == b.sign ? '+' : '-',
                           b.name);
    return sum;
}

static const int place_value[3] = {1, 3, 9};

static int digit(int index, int axis)
{
    return index / place_value[axis] % 3;
}

/* A term's index has a digit for each axis: first its velocity plus 1, and once that axis is summed, its order. */
static void sum_axis(struct summer *summer, struct term terms[27], const int axes[3], int m)
{
    const int highest = 2;
    int step = place_value[axes[m]];
    for (int index = 0; index < 27; index++) {
        if (digit(index, axes[m]))
            continue;
        int order = 0;
        for (int done = 0; done < m; done++)
            order += digit(index, axes[done]);
        struct term down = terms[index], still = terms[index + step], up = terms[index + 2 * step], none = {0, ""};
        struct term outer = order <= highest ? combine(summer, up, down, 1) : none;
        terms[index] = order <= highest ? combine(summer, outer, still, 1) : none;
        terms[index + step] = order + 1 <= highest ? combine(summer, up, down, -1) : none;
        terms[index + 2 * step] = order + 2 <= highest ? outer : none;
    }
}

static void append_moment_name(GString *text, int index)
{
    int axes[2] = {0, 0}, order = 0;
    for (int a = 0; a < 3; a++)
        for (int k = 0; k < digit(index, a) && order < 2; k++)
            axes[order++] = a;
    if (order == 0)
        g_string_append(text, "DENSITY");
    else if (order == 1)
        g_string_append_printf(text, "MOMENTUM + %d", axes[0]);
    else
        g_string_append_printf(text, "STRESS[%d][%d]", axes[0], axes[1]);
}

enum { EVERY_RISE = 2 };

static void emit_sums(struct summer *summer, const struct plan *plan, int rise)
{
    struct term terms[27] = {0};
    for (int i = 0; i < plan->set.count; i++) {
        const int *c = plan->set.c[i];
        if (rise != EVERY_RISE && c[plan->storage.axis[2]] != rise)
            continue;
        struct term *term = &terms[13 + c[0] + 3 * c[1] + 9 * c[2]];
        term->sign = 1;
        g_snprintf(term->name, sizeof term->name, "f[%d]", i);
    }
    for (int m = 0; m < 3; m++)
        sum_axis(summer, terms, plan->storage.axis, m);
    for (int index = 0; index < 27; index++)
        if (terms[index].sign) {
            g_string_append(summer->text, "    m[");
            append_moment_name(summer->text, index);
            g_string_append_printf(summer->text, "] %c= %s;\n", terms[index].sign > 0 ? '+' : '-', terms[index].name);
        }
}

static void emit_function(GString *text, const struct plan *plan, const char *name, int rise)
{
    struct summer summer = {text, 0};
    g_string_append_printf(text, "\nINLINE void %s(real m[MOMENTS], const real f[POPULATIONS])\n{\n", name);
    emit_sums(&summer, plan, rise);
    g_string_append(text, "}\n");
}

void sums_emit(GString *text, const struct plan *plan)
{
    emit_function(text, plan, "add_moments", EVERY_RISE);
    if (plan->storage.moments) {
        emit_function(text, plan, "add_falling_moments", -1);
        emit_function(text, plan, "add_level_moments", 0);
        emit_function(text, plan, "add_rising_moments", 1);
    }
}
