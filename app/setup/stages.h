/* The stages that fill a setup, in order: a file calls only those above it. Texts that they return are for g_free. */
#pragma once

#include "app/setup/state.h"
#include "solver/motion/path.h"

/* convert.c: from the case's values to the problem's, by the units as they stand. */
/* A function whose context is copied, and lasts as long as the setup. */
struct function convert_function(struct setup *setup, double (*call)(void *, const double[3]), const void *context,
                                 size_t size);
struct function convert_formula(struct setup *setup, struct formula *formula, struct conversion conversion);
/* A formula of t as a function of the time in steps, in multiples of a unit. */
struct function convert_time_formula(struct setup *setup, struct formula *formula, double unit);
/* Gives a shape its formula, which takes lattice coordinates and is not scaled. */
void convert_inside(struct setup *setup, struct formula *formula, struct shape *shape);
/* All but the pressures, the scalars and the start. */
void convert_problem(struct setup *setup);

/* names.c */
bool names_check(const struct settings *settings, struct error *error);

/* files.c */

/* Reads a body's file, unless it has none or that has been read. */
bool files_read(struct setup *setup, struct body *body, struct error *error);
void body_clear(struct body *body);

/* domain.c */
bool domain_lay_out(struct setup *setup, const struct domain_settings *domain, struct error *error);
double domain_side(const struct setup *setup, int axis);
double domain_longest_side(const struct setup *setup);
/* Of those between walls or openings, if there are any. */
double domain_shortest_side(const struct setup *setup);
/* A point of the case in lattice coordinates. Fails if it is outside the box. */
bool domain_point(const struct setup *setup, const struct value *value, double at[3], struct error *error);

/* modulations.c */

enum { MODULATION_SAMPLES = 20000 };

/* The largest magnitude up to a time, rounded as below. If the formula is ever not finite, nor is the result, and
 * `when` says when. */
double modulation_peak(struct formula *formula, double duration, double *when);
/* The same over all time, so that it does not depend on the length of a run; infinite if it keeps growing. */
double modulation_bound(struct formula *formula);
/* Fills in each condition's peak_modulation for a run of this length. */
bool modulations_measure(struct setup *setup, double duration, struct error *error);
/* The i-th of MODULATION_SAMPLES + 1 times from 0 to `duration`, unevenly spaced so that no period is aliased. */
double modulation_sample_time(double duration, int i);
/* The shortest period of a formula up to a time, where a pulse counts as half of one. Infinite for a ramp or a step,
 * and for noise that still oscillates within `finest`. */
double modulation_period(struct formula *formula, double duration, double finest);
/* Rounds up to two digits, so that a longer run, which is sampled at other times, gets the same number. */
double modulation_rounded(double size);

/* boundaries.c */
bool boundaries_lay_out(struct setup *setup, struct error *error);
bool boundaries_check_links(struct setup *setup, struct error *error);

/* bodies.c */
bool bodies_lay_out(struct setup *setup, struct error *error);
/* The first halves of that and of bodies_build, for any shape. */
bool bodies_lay_out_shape(struct setup *setup, struct body *body, struct error *error);
bool bodies_build_shape(struct setup *setup, struct body *body, struct error *error);
/* The body of a name, whatever its letter case; or -1, for which the second gives the error. */
int bodies_find(const struct setup *setup, const char *name);
bool bodies_refuse_name(const struct setup *setup, const struct value *name, struct error *error);
/* Reads a body and finds its bounds in the user's units, before there is a grid. A wing counts at no attack. */
bool bodies_measure(struct setup *setup, int body, int dimensions, double min[3], double max[3], struct error *error);
bool bodies_build(struct setup *setup, struct error *error);
bool bodies_check_links(struct setup *setup, struct error *error);

/* motions.c */
bool motions_lay_out(struct setup *setup, struct error *error);
/* Of a body that moves, once its shape is built. */
struct path motions_path(const struct setup *setup, int body);
/* The cells that a patch needs round a path: those that it trades with the coarser level. */
int motions_room(const struct problem *problem);
/* Follows bodies_build. A round body that only spins then stays put. */
bool motions_build(struct setup *setup, struct error *error);
void motions_convert(struct setup *setup);

/* motion_scales.c */
/* Adds the moving bodies to the survey. */
void motions_survey(struct setup *setup);
/* Fills in their conditions' top speeds over the run. */
bool motions_measure(struct setup *setup, struct error *error);
/* The highest that gravity is likely to give a free body. */
double motions_falling_speed(const struct setup *setup);

/* around.c */

/* Where the box is to fit a body, this fills in the size, origin and spacing of a copy of [domain]. */
bool around_fit(struct setup *setup, struct domain_settings *domain, struct error *error);

/* refine.c */
bool refine_lay_out(struct setup *setup, struct error *error);
/* The finest level that a picture of a box shows, as far as its pixels and a 3D view's memory allow. */
int refine_picture_level(const struct setup *setup, const struct image_request *image, const double min[3],
                         const double max[3]);

/* walls.c */
/* The surface of a body or a wall, whose name `value` gives. */
bool walls_find(const struct setup *setup, const struct value *value, const char *name, int *index,
                struct error *error);
/* Those that an image paints. */
bool walls_choose(struct setup *setup, const struct image_settings *keys, struct image_request *image,
                  struct error *error);
/* What needs the geometry and the scales. It marks the surfaces to map. */
bool walls_settle(struct setup *setup, struct error *error);

/* ends.c */

bool ends_lay_out(struct setup *setup, struct error *error);
/* Gives each boundary that names a body its end. It follows bodies_build. */
bool ends_attach(struct setup *setup, struct error *error);

/* requests.c */
/* Counts the parameters in [results] as used, though those formulas are compiled later. */
void requests_mark_parameters(struct setup *setup);
bool requests_lay_out(struct setup *setup, struct error *error);
/* What depends on whether the run averages, once that is known. */
bool requests_settle_means(struct setup *setup, struct error *error);

/* remedies.c: each text names keys and values that can be set as they stand. */
/* For cells smaller by a factor; NULL if no device could hold that many. */
char *remedy_finer(const struct setup *setup, double factor);
/* For a flow at this lattice speed. */
char *remedy_slower(const struct setup *setup, double speed);
double remedy_cell_reynolds(const struct setup *setup);
/* The cell Reynolds number up to which a lid-driven cavity stays clean with this collision. */
double remedy_cell_reynolds_limit(const struct setup *setup, enum collision collision);

/* refusals.c */
bool refusals_check(const struct setup *setup, struct error *error);

/* sampling.c */
/* The head at a point: a pressure of the case, or 0 for NULL, less units.pressure_offset and the fluid's weight. Along
 * an axis that its formula does not mention, the pressure holds at `middle`, and is hydrostatic elsewhere. */
double sample_head(const struct setup *setup, const struct value *pressure, const double middle[3], const double at[3]);
bool sample_surfaces(struct setup *setup, struct error *error);
/* These leave no terms for a value that is NULL or not given. */
bool sample_surface(const struct setup *setup, const struct value *value, int surface, struct tally *tally,
                    struct error *error);
bool sample_volume(const struct setup *setup, const struct value *value, struct tally *tally, struct error *error);
bool sample_initial_state(struct setup *setup, struct error *error);
/* The solid cells in each plane across an axis; g_free the list. */
double *sample_solids(const struct setup *setup, int axis);
/* The least area of fluid in a plane across an axis, and where the fluid's centre lies along it. */
double sample_narrowest_area(const struct setup *setup, int axis);
double sample_centre(const struct setup *setup, int axis);
/* Over the ranks, each of which has sampled its own cells. */
void tally_combine(const struct setup *setup, struct tally *tally);

/* zones.c */
bool zones_lay_out(struct setup *setup, struct error *error);
/* Follows regime_find_conduit. */
bool zones_build(struct setup *setup, struct error *error);
void zones_convert(struct setup *setup);
/* A source with the zones' power for each unit of volume, times `scale`. */
struct function zones_add_heat(struct setup *setup, struct function source, double scale);
void zones_clear(struct setup *setup);

/* zone_scales.c */
/* The fans' acceleration, spread over the fluid. */
double zones_force(const struct setup *setup);
bool zones_hold_back(const struct setup *setup);
/* The speed that the drives' force gives, from the one that it would give with walls alone; that may be infinite. */
double zones_limit_speed(const struct setup *setup, double speed);
/* The difference of pressure that they are likely to make. */
double zones_pressure(const struct setup *setup);
double zones_longest_step(const struct setup *setup, double peak);
/* `usual` is the step that the flow alone would have. */
bool zones_check_step(struct setup *setup, double usual, struct error *error);
/* Whether all the fluid lies in porous zones; and the time that a flow then takes to settle, else infinity. */
bool zones_fill(const struct setup *setup);
double zones_settling_time(const struct setup *setup);
/* The width of the widest wake or jet that one makes; 0 if there is none. */
double zones_wake(const struct setup *setup);
/* The most heat that leaves one for each unit of its surface. */
double zones_heat_flux(const struct setup *setup);

/* pressures.c */
/* Chooses the datum and the offset. It follows sample_surfaces. */
void pressures_lay_out(struct setup *setup);
/* Fills in the head and the span of the drives, for a run of this length. */
void pressures_measure(struct setup *setup, double duration);
void pressures_convert(struct setup *setup);

/* earlier.c */

bool earlier_read(struct setup *setup, struct error *error);
/* Shifts its pressure to agree with the openings' on average. It follows pressures_lay_out. */
void earlier_match_pressure(struct setup *setup);

/* regime.c: whether the flow is turbulent. */
/* Follows the geometry. */
void regime_find_conduit(struct setup *setup);
/* Whether a surface is a wall that touches the fluid. */
bool regime_is_wall(const struct setup *setup, int surface);
/* The mean speed at which the conduit's turbulent friction balances the drive; 0 if that flow would be laminar. */
double regime_friction_speed(const struct setup *setup);
/* These follow the scales. */
bool regime_is_turbulent(const struct setup *setup);
bool regime_fills_conduit(const struct setup *setup);
bool regime_has_turbulent_layer(const struct setup *setup, int surface);
/* Of a turbulent boundary layer on that wall: its friction velocity, and y+ at half a cell. */
double regime_friction_velocity(const struct setup *setup, int surface);
double regime_y_plus(const struct setup *setup, int surface);
/* Whether a duct that fits a velocity inlet would be turbulent; and its mean speed. */
bool regime_is_turbulent_inlet(const struct setup *setup, int surface);
double regime_inlet_speed(const struct setup *setup, int surface);

/* drives.c */
/* For a run of this length, or with 0 for its start. */
void drives_measure(struct setup *setup, double duration);
/* The speed that a force, a pressure or buoyancy is likely to give the fluid; 0 if there is none. */
double drives_estimate_speed(const struct setup *setup);
/* The time that viscosity takes to carry the walls' drag across a driven or sheared channel; 0 for other flows. */
double drives_settling_time(const struct setup *setup);
/* The width of the fluid's passages, from its ratio of volume to wall; infinite with no walls. */
double drives_gap(const struct setup *setup);
/* Whether a force drives the fluid with no wall to hold it back. */
bool drives_are_unchecked(const struct setup *setup);

/* start.c */
void start_choose_stream(struct setup *setup);
/* With TRT, a body in a sudden stream would flicker. Says whether the flow now starts from rest instead. */
bool start_give_up_stream(struct setup *setup);
void start_convert(struct setup *setup);

/* rheology.c */
bool rheology_lay_out(struct setup *setup, struct error *error);
/* The one that sets the scales, for a flow with the drives as measured and this known velocity, or 0. */
double rheology_usual_viscosity(const struct setup *setup, double velocity);
/* Follows the choice of the walls' rules. */
bool rheology_advise(struct setup *setup, struct error *error);
void rheology_convert(struct setup *setup);

/* scalars.c */
bool scalars_lay_out(struct setup *setup, struct error *error);
/* An inlet with no value of its own, unless it draws fluid out. */
bool scalar_enters_by_default(const struct setup *setup, const struct carried *carried, int surface);
/* Follows the viscosity. */
void scalars_choose_diffusivities(struct setup *setup);
void scalars_convert(struct setup *setup);
/* Follows scalars_convert with the time step. */
bool scalars_check(struct setup *setup, struct error *error);
void scalars_clear(struct setup *setup);

/* scalar_scales.c */
bool scalar_scales_choose(struct setup *setup, struct error *error);

/* time_step.c */
/* The lattice speed of the fastest fluid, where the case leaves it open. */
double time_step_default_speed(const struct setup *setup);
/* For a flow whose largest speed is `peak`. */
double time_step_for(const struct setup *setup, double peak);
/* Limits the time step so that it resolves the modulations of a run of this length. */
void time_step_limit(struct setup *setup, double duration);

/* scales.c */
bool scales_check(const struct setup *setup, struct error *error);
bool scales_choose(struct setup *setup, struct error *error);
/* From state->peak_speed. */
bool scales_choose_step(struct setup *setup, struct error *error);

/* turbulence.c, which has setup_can_stabilize too */
bool turbulence_check(const struct setup *setup, struct error *error);
/* The eddy viscosity, the walls' rules, the inlets' eddies and whether to average. It follows the scales. */
void turbulence_choose(struct setup *setup);
/* Follows start_convert. */
void turbulence_convert(struct setup *setup);
void turbulence_advise(struct setup *setup);

/* scheme.c */
void scheme_choose_collision(struct setup *setup);
void scheme_choose_precision(struct setup *setup);

/* advice.c */
void advise_on_geometry(struct setup *setup);
/* Fails for what cannot give a right answer. */
bool advise_on_lattice(struct setup *setup, struct error *error);
void advise_on_timing(struct setup *setup);

/* timing.c */
bool timing_check(const struct setup *setup, struct error *error);
bool timing_resolve(struct setup *setup, struct error *error);

/* permeability.c */
bool permeability_lay_out(struct setup *setup, struct error *error);
/* Follows the geometry, in place of all from pressures_lay_out on. */
bool permeability_derive(struct setup *setup, struct error *error);

/* setup.c runs the stages. After it come migration.c and record.c, which only add to setup.h. */
/* Derives the time step and all that follows from it, from state->peak_speed. */
bool setup_derive(struct setup *setup, struct error *error);
