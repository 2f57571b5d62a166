#include "solver/render/sight.h"

#include <math.h>

void sight_aim(struct sight *sight, int up, double azimuth, double elevation)
{
    double a = azimuth * M_PI / 180, e = elevation * M_PI / 180;
    const double right[3] = {cos(a), 0, -sin(a)};
    const double above[3] = {-sin(e) * sin(a), cos(e), -sin(e) * cos(a)};
    const double back[3] = {cos(e) * sin(a), sin(e), cos(e) * cos(a)};
    /* The axes that take the places of x, y and z, and their signs, which keep the frame right-handed. */
    const int axes[3] = {up % 3 == 0, up % 3, up % 3 == 2 ? 1 : 2};
    const int rising = up < 3 ? 1 : -1, signs[3] = {1, rising, up % 3 == 1 ? rising : -rising};
    for (int k = 0; k < 3; k++) {
        sight->right[axes[k]] = signs[k] * right[k];
        sight->up[axes[k]] = signs[k] * above[k];
        sight->back[axes[k]] = signs[k] * back[k];
        sight->sky[axes[k]] = k == 1 ? rising : 0;
    }
}

static double extent_along(const struct sight *sight, const double direction[3])
{
    double extent = 0;
    for (int a = 0; a < 3; a++)
        extent += sight->count[a] * fabs(direction[a]);
    return extent;
}

double sight_aspect(const struct sight *sight)
{
    return extent_along(sight, sight->right) / extent_along(sight, sight->up);
}

void sight_frame(struct sight *sight, int width, int height, double zoom)
{
    sight->pixels[0] = width;
    sight->pixels[1] = height;
    sight->scale = zoom * fmin(width / extent_along(sight, sight->right), height / extent_along(sight, sight->up));
}

void sight_project(const struct sight *sight, const double at[3], double pixel[2])
{
    pixel[0] = sight->pixels[0] / 2.0;
    pixel[1] = sight->pixels[1] / 2.0;
    for (int a = 0; a < 3; a++) {
        double offset = (at[a] - sight->first[a] - sight->count[a] / 2.0) * sight->scale;
        pixel[0] += offset * sight->right[a];
        pixel[1] -= offset * sight->up[a];
    }
}

double sight_depth(const struct sight *sight, const double at[3])
{
    double depth = 0;
    for (int a = 0; a < 3; a++)
        depth -= (at[a] - sight->first[a] - sight->count[a] / 2.0) * sight->back[a];
    return depth;
}
