#include "app/setup/stages.h"

#include "solver/geometry/interpolate.h"
#include "solver/geometry/patch.h"
#include "solver/model/partition.h"

/* The surfaces are the six faces, then the ports, then the bodies. */
static void allocate_surfaces(struct setup *setup)
{
    struct setup_state *state = setup->state;
    const struct settings *settings = &state->settings;
    state->body_count = settings_count(settings, SECTION_BODY);
    state->bodies = g_new0(struct body, state->body_count);
    for (int i = 0; i < state->body_count; i++)
        state->bodies[i].settings = settings_get(settings, SECTION_BODY, i);
    int count = FACE_COUNT + state->body_count;
    for (int i = 0; i < settings_count(settings, SECTION_BOUNDARY); i++)
        count +=
            !g_strv_contains(face_names, ((const struct heading *)settings_get(settings, SECTION_BOUNDARY, i))->name);
    setup->problem.surfaces = state->surfaces = g_new0(struct surface, count);
    setup->problem.surface_count = count;
    setup->scales = g_new0(struct surface_scales, count);
    state->conditions = g_new0(struct condition, count);
}

static bool choose_scheme(struct setup *setup, struct error *error)
{
    const struct settings *settings = &setup->state->settings;
    const struct lattice_settings *lattice = settings->lattice;
    struct problem *problem = &setup->problem;
    int dimensions = problem->grid.dimensions;
    problem->stencil = dimensions == 2 ? STENCIL_D2Q9 : STENCIL_D3Q19;
    if (lattice->stencil.given)
        problem->stencil = (enum stencil_kind)lattice->stencil.choice;
    if (stencil_get(problem->stencil)->dimensions != dimensions)
        return value_fail(&lattice->stencil, error, "%s does not suit a %dD domain; use %s",
                          stencil_get(problem->stencil)->name, dimensions, dimensions == 2 ? "d2q9" : "d3q19 or d3q27");
    problem->collision = (enum collision)MAX(lattice->collision.choice - 1, COLLISION_REGULARIZED);
    problem->smagorinsky = lattice->smagorinsky.number;
    problem->choices = (struct choices){(enum precision)lattice->precision.choice, (enum layout)lattice->layout.choice,
                                        (enum order)lattice->order.choice, (enum schedule)lattice->schedule.choice,
                                        (int)lattice->blocks.number};
    problem->heat.on = settings->heat->heading.given;
    problem->means = ((const struct heading *)settings_get(settings, SECTION_AVERAGE, 0))->given;
    setup->state->may_average = problem->means || !settings->run->until.given;
    return true;
}

static bool place_probes(struct setup *setup, struct error *error)
{
    struct setup_state *state = setup->state;
    int count = setup->problem.probe_count = settings_count(&state->settings, SECTION_PROBE);
    state->probes = g_malloc0_n(count, sizeof *state->probes);
    setup->problem.probes = (const double(*)[3])state->probes;
    setup->probe_names = g_new0(const char *, count + 1);
    for (int i = 0; i < count; i++) {
        const struct probe_settings *probe = settings_get(&state->settings, SECTION_PROBE, i);
        setup->probe_names[i] = probe->heading.name;
        if (!domain_point(setup, &probe->at, state->probes[i], error))
            return false;
    }
    return true;
}

static bool check_probes(const struct setup *setup, struct error *error)
{
    for (int i = 0; i < setup->problem.probe_count; i++) {
        const struct probe_settings *probe = settings_get(&setup->state->settings, SECTION_PROBE, i);
        struct interpolation interpolation;
        const struct problem *patch = nest_patch_at(&setup->problem, setup->problem.probes[i]);
        interpolate_at(patch, patch->probes[i], &interpolation);
        if (!interpolation.count)
            interpolate_in_conductor(patch, patch->probes[i], &interpolation);
        if (ranks_combined(setup->problem.ranks, COMBINE_SUM, interpolation.count) == 0)
            return value_fail(&probe->at, error, "the point lies inside a body; put it in the fluid or on the surface");
    }
    return true;
}

static void warn_of_idle_overrides(struct setup *setup)
{
    const struct section *section = case_section(setup->state->file, SECTION_PARAMETERS, NULL);
    for (guint i = 0; section && i < section->entries->len; i++) {
        const struct entry *entry = section->entries->pdata[i];
        const struct parameter *parameter = g_hash_table_lookup(setup->state->settings.parameters, entry->key);
        if (entry->overrides && !parameter->used)
            setup_warn(setup, "no value uses the parameter %s, so setting it changes nothing", entry->key);
    }
}

static void convert_all(struct setup *setup)
{
    convert_problem(setup);
    motions_convert(setup);
    pressures_convert(setup);
    start_convert(setup);
    turbulence_convert(setup);
    zones_convert(setup);
    rheology_convert(setup);
    scalars_convert(setup);
}

static bool lay_out(struct setup *setup, struct error *error)
{
    struct setup_state *state = setup->state;
    if (!settings_read(&state->settings, state->file, error) || !names_check(&state->settings, error))
        return false;
    if (state->settings.domain->accuracy.given)
        return value_fail(&state->settings.domain->accuracy, error,
                          "stands for several grids, and a sweep, a bench or an export needs one; give cells or "
                          "spacing instead. A sweep over either gets the errors too");
    requests_mark_parameters(setup);
    warn_of_idle_overrides(setup);
    allocate_surfaces(setup);
    struct domain_settings domain = *state->settings.domain;
    if (!around_fit(setup, &domain, error) || !domain_lay_out(setup, &domain, error) || !choose_scheme(setup, error) ||
        !permeability_lay_out(setup, error) || !boundaries_lay_out(setup, error) || !bodies_lay_out(setup, error) ||
        !motions_lay_out(setup, error) || !ends_lay_out(setup, error) || !rheology_lay_out(setup, error) ||
        !zones_lay_out(setup, error) || !place_probes(setup, error) || !refine_lay_out(setup, error) ||
        !scales_check(setup, error) || !timing_check(setup, error) || !turbulence_check(setup, error) ||
        !earlier_read(setup, error) || !scalars_lay_out(setup, error) || !requests_lay_out(setup, error))
        return false;
    /* With dt = 1 for now: traits_of and the geometry are needed before the time step can be chosen. */
    convert_all(setup);
    patches_derive(&setup->problem);
    return true;
}

bool setup_open(struct setup **opened, const struct case_file *file, struct error *error)
{
    struct setup *setup = *opened = g_new0(struct setup, 1);
    setup->state = g_new0(struct setup_state, 1);
    setup->state->stream = -1;
    setup->state->period = INFINITY;
    setup->state->file = case_copy_unswept(file);
    setup->state->contexts = g_ptr_array_new_with_free_func(g_free);
    setup->name = case_name(setup->state->file);
    setup->notes = g_ptr_array_new_with_free_func(g_free);
    setup->warnings = g_ptr_array_new_with_free_func(g_free);
    if (lay_out(setup, error))
        return true;
    g_clear_pointer(opened, setup_close);
    return false;
}

void setup_share(struct setup *setup, const struct ranks *ranks)
{
    struct problem *problem = &setup->problem;
    problem->ranks = ranks;
    problem->share = partition_part(box_of_grid(&problem->grid), ranks_index(ranks), ranks_count(ranks), NULL);
    patches_derive(problem);
}

bool setup_derive(struct setup *setup, struct error *error)
{
    struct setup_state *state = setup->state;
    if (!scales_choose_step(setup, error))
        return false;
    convert_all(setup);
    scheme_choose_collision(setup);
    if (state->first_dt == 0) {
        if (start_give_up_stream(setup))
            convert_all(setup);
        state->first_dt = setup->units.dt;
        state->first_speed = state->peak_speed;
        state->first_collision = setup->problem.collision;
        scheme_choose_precision(setup);
        state->lasting_notes = setup->notes->len;
        state->lasting_warnings = setup->warnings->len;
    }
    g_ptr_array_set_size(setup->notes, (int)state->lasting_notes);
    g_ptr_array_set_size(setup->warnings, (int)state->lasting_warnings);
    turbulence_advise(setup);
    patches_derive(&setup->problem);
    return advise_on_lattice(setup, error) &&
           zones_check_step(setup, time_step_default_speed(setup) * setup->units.dx / state->peak_speed, error) &&
           scalars_check(setup, error) && timing_resolve(setup, error);
}

bool setup_build(struct setup *setup, bool has_double, struct error *error)
{
    struct setup_state *state = setup->state;
    state->has_double = has_double;
    if (!ranks_agree(setup->problem.ranks,
                     bodies_build(setup, error) && motions_build(setup, error) && ends_attach(setup, error), error))
        return false;
    geometry_build(&setup->problem);
    state->survey = geometry_survey(&setup->problem);
    motions_survey(setup);
    if (!bodies_check_links(setup, error) || !sample_surfaces(setup, error) || !boundaries_check_links(setup, error) ||
        !refusals_check(setup, error) || !check_probes(setup, error))
        return false;
    if (setup->problem.permeameter.on)
        return permeability_derive(setup, error);
    pressures_lay_out(setup);
    earlier_match_pressure(setup);
    start_choose_stream(setup);
    regime_find_conduit(setup);
    if (!zones_build(setup, error) || !sample_initial_state(setup, error) || !scales_choose(setup, error))
        return false;
    turbulence_choose(setup);
    if (!rheology_advise(setup, error) || !requests_settle_means(setup, error) || !walls_settle(setup, error))
        return false;
    advise_on_geometry(setup);
    return setup_derive(setup, error);
}

bool setup_slow_down(struct setup *setup, double peak_speed, struct error *error)
{
    setup->state->peak_speed = peak_speed * setup->units.dx / setup->units.dt;
    if (setup->reference.velocity_estimated)
        setup->reference.velocity = setup->state->peak_speed;
    return setup_derive(setup, error);
}

bool setup_stabilize(struct setup *setup, struct error *error)
{
    struct setup_state *state = setup->state;
    state->caution += 1 + (state->caution == 0 && setup->problem.smagorinsky > 0);
    /* What passed for a fast flow was the instability. */
    if (!setup->reference.velocity_estimated)
        state->peak_speed = state->first_speed;
    turbulence_choose(setup);
    return setup_derive(setup, error);
}

bool setup_is_inlet(const struct setup *setup, int surface)
{
    return setup->state->conditions[surface].is_inlet;
}

void setup_close(struct setup *setup)
{
    if (!setup)
        return;
    struct setup_state *state = setup->state;
    patches_close(&setup->problem);
    geometry_free(&setup->problem.geometry);
    for (int i = 0; i < state->body_count; i++)
        body_clear(&state->bodies[i]);
    scalars_clear(setup);
    zones_clear(setup);
    g_free(state->bodies);
    g_free(state->surfaces);
    g_free(state->conditions);
    g_free(state->survey);
    g_free(state->probes);
    g_clear_pointer(&state->earlier, g_array_unref);
    g_ptr_array_unref(state->contexts);
    settings_clear(&state->settings);
    case_free(state->file);
    g_free(state);
    g_free(setup->probe_names);
    g_free(setup->scales);
    g_free(setup->requests.images);
    g_free(setup->requests.lines);
    g_ptr_array_unref(setup->notes);
    g_ptr_array_unref(setup->warnings);
    g_free(setup);
}
