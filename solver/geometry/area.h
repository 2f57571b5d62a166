/* The wetted area of a surface, from the links along the axes that it cuts. */
#pragma once

#include <math.h>

/* The area that one cut link along `axis` stands for, given the normal there at any length. A patch of area A and unit
 * normal n cuts A |n_a| links along axis a, so any shares s_a that add up to 1 give A if each link counts s_a / |n_a|.
 * Shares that go as the fourth power of n_a lean least on links that nearly graze, whose number is the most erratic. */
static inline double area_of_link(const double normal[3], int axis)
{
    double squares = 0, fourths = 0;
    for (int a = 0; a < 3; a++)
        squares += normal[a] * normal[a];
    if (!isnormal(squares))
        return 1;
    for (int a = 0; a < 3; a++)
        fourths += pow(normal[a] * normal[a] / squares, 2);
    double cosine = fabs(normal[axis]) / sqrt(squares);
    return cosine * cosine * cosine / fourths;
}
