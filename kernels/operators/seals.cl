/* Interpolation makes a curved wall leak, and an inlet that draws fluid out passes not quite what it should. Between
 * passes each such surface takes up its leak: all its links get one speed across it. Cell by cell, a wall's leak is
 * mostly the true flow along its slope, so to return it there would roughen the wall. */

kernel void survey_leaks(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_LEAKS))
        return;
    struct index_range links = TABLE(&lattice, const struct index_range, TABLE_LEAK_PARTS)[get_global_id(0)];
    real leak = 0;
    for (unsigned n = links.first; n < links.end; n++) {
        global const struct leaky_link *leaky = TABLE(&lattice, const struct leaky_link, TABLE_LEAKY_LINKS) + n;
        struct link link = link_of(&lattice, leaky->link, 0);
        struct sender sender;
        int at[3];
        place_of_cell(leaky->cell, at);
        bool draws = SUCTION && LINK_KIND(link.info) != LINK_WALL;
        real passed = -reply_of(&lattice, at, link, draws, &sender).back;
        passed += sender.out;
        /* An inlet's speed is multiplied by its modulation, and near a zero of that a leak says little. */
        leak += draws ? (passed - link.value * link.drive) * link.drive / (link.drive * link.drive + 0.01f) : passed;
    }
    TABLE(&lattice, real, TABLE_LEAKS)[get_global_id(0)] = leak;
}

/* Follows a survey, with one work-item a seal. Seals adapt at even steps. With TRT a wall's leak may flicker for long,
 * so it is also surveyed a step before. Half of each change waits for that odd step, or it would start a flicker. */
kernel void adapt_seals(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_SEALS))
        return;
    global const struct seal *seal = TABLE(&lattice, const struct seal, TABLE_SEALS) + get_global_id(0);
    real leak = 0;
    for (unsigned part = seal->parts.first; part < seal->parts.end; part++)
        leak += TABLE(&lattice, const real, TABLE_LEAKS)[part];
    global real *speed = TABLE(&lattice, real, TABLE_SEAL_SPEEDS) + get_global_id(0);
    global real *pending = TABLE(&lattice, real, TABLE_PENDING_CHANGES) + get_global_id(0);
    real change = -leak / seal->area.value;
    if (!TRT) {
        *speed += change;
    } else if (lattice.launch.step % 2) {
        *speed += *pending;
        *pending = change;
    } else {
        *pending = (*pending + change) / 4;
        *speed += *pending;
    }
}

/* One work-item a link. */
kernel void seal_links(LATTICE_PARAMETERS)
{
    OPEN_LATTICE(lattice, get_global_id(1));
    if (!has_row(&lattice, TABLE_LEAKY_LINKS))
        return;
    global const struct leaky_link *leaky =
        TABLE(&lattice, const struct leaky_link, TABLE_LEAKY_LINKS) + get_global_id(0);
    unsigned info = link_of(&lattice, leaky->link, 0).info;
    real speed = TABLE(&lattice, const real, TABLE_SEAL_SPEEDS)[leaky->seal];
    link_numbers(&lattice, leaky->link)[LINK_KIND(info) != LINK_WALL] =
        leaky->value.value + 6 * WEIGHT[LINK_DIRECTION(info)] * speed;
}
