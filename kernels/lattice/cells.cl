/* Launches with one work-item a cell: the first axis counts the cells of a plane, and the second the planes. A lattice
 * may have more planes than a device has work-groups along that axis, so they go on along the third, after the slots.
 */

#define CELL_SLOT (get_global_id(2) % SLOTS)

INLINE bool place_of_item(const struct lattice *lattice, int at[3])
{
    unsigned item = (unsigned)get_global_id(0);
    at[0] = (int)(item % EXTENT[0]);
    at[1] = (int)(item / EXTENT[0]);
    at[2] = FIRST_PLANE(lattice) + (int)(get_global_id(1) + get_global_id(2) / SLOTS * get_global_size(1));
    return at[1] < EXTENT[1] && at[2] < END_PLANE(lattice) && is_in_part(lattice, at, 1, 1);
}
