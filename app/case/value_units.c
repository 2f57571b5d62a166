#include "app/case/value.h"

#include <math.h>

const char *option_unit(const struct option *option)
{
    return option->type == OPTION_DURATION ? "s" : option->type == OPTION_SLICE ? "m" : option->unit;
}

static bool refuse_dimension(const struct unit *unit, const char *expected, struct error *error)
{
    struct unit wanted;
    unit_parse(expected ? expected : "1", &wanted, error);
    return error_set(error, ERROR_INPUT, "takes %s%s%s, but %s is %s", unit_dimension(&wanted),
                     expected ? ", as in " : "", expected ? expected : "", unit->text, unit_dimension(unit));
}

static void shift(struct value *value, int item, double offset)
{
    if (value->formulas[0])
        formula_rescale(value->formulas[item], 1, offset);
    else
        value->numbers[item] = round((value->numbers[item] + offset) * 1e10) / 1e10;
}

static bool take_temperature(struct value *value, int item, const struct formula_units *units, struct error *error)
{
    if (value->option->flags & DIFFERENCE) {
        if (units->celsius != 0)
            shift(value, item, -units->celsius * (units->unit.offset != 0 ? units->unit.offset : CELSIUS_ZERO));
        return true;
    }
    value->units |= units->has_celsius ? UNITS_CELSIUS : units->si ? UNITS_KELVIN : UNITS_BARE_TEMPERATURE;
    return !units->has_celsius || units->celsius == 0 || units->celsius == 1 ||
           error_set(error, ERROR_INPUT,
                     "this adds or scales temperatures in degC, which count from 273.15 K; give a difference in K");
}

bool value_take_units(struct value *value, int item, const struct formula_units *units, struct error *error)
{
    const char *expected = option_unit(value->option), *flat = value->option->unit_2d;
    const struct unit *unit = &units->unit;
    bool any = !g_strcmp0(expected, ANY_UNIT);
    value->units |= units->si ? UNITS_SI : 0;
    if (*unit->base && !any) {
        bool fits_flat = flat && unit_measures(unit, flat);
        if (!fits_flat && !unit_measures(unit, expected ? expected : "1"))
            return refuse_dimension(unit, expected, error);
        value->units |= fits_flat ? UNITS_ONLY_2D : flat ? UNITS_ONLY_3D : 0;
    }
    bool is_temperature = any ? g_str_equal(unit->base, "K") : !g_strcmp0(expected, "K");
    return !is_temperature || take_temperature(value, item, units, error);
}

bool value_check_units(const struct value *value, int dimensions, struct error *error)
{
    if (dimensions == 2 && value->units & UNITS_ONLY_3D)
        return value_fail(value, error,
                          "in 2D it is for a unit of depth, so it takes %s, not %s; divide it by the depth",
                          value->option->unit_2d, value->option->unit);
    return dimensions == 2 || !(value->units & UNITS_ONLY_2D) ||
           value_fail(value, error, "in 3D it takes %s, not %s", value->option->unit, value->option->unit_2d);
}

void value_to_celsius(struct value *value)
{
    for (int item = 0; value->units & (UNITS_KELVIN | UNITS_CELSIUS) && item < value->count; item++)
        shift(value, item, -CELSIUS_ZERO);
}
