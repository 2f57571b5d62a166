/* The columns that totals.cl leaves, for host and device. They start with the peak of the squared speed. */
enum { TOTAL_ENERGY = PEAK_VALUES, TOTAL_DENSITY, TOTAL_UX, TOTAL_UY, TOTAL_UZ, TOTAL_VALUES };
