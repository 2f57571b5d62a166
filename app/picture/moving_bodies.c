#include "app/picture/moving_bodies.h"

#include "app/picture/scale.h"
#include "solver/motion/placed.h"

/* Puts a colour that hides a share of a pixel over it. */
static uint32_t over(uint32_t pixel, uint32_t color, double share)
{
    uint32_t mixed = 0;
    for (int shift = 0; shift < 32; shift += 8)
        mixed |= (uint32_t)lround(share * ((color | 0xff000000U) >> shift & 255) + (1 - share) * (pixel >> shift & 255))
                 << shift;
    return mixed;
}

static void draw_body(uint32_t *cover, const int pixels[2], double zoom, const struct placed_body *body,
                      const struct section *section, struct vec at)
{
    const int *axes = section->axes;
    double sides[2];
    for (int k = 0; k < 2; k++)
        sides[k] = ldexp(section->count[k], -section->level) / pixels[k];
    for (int y = 0; y < pixels[1]; y++) {
        at.v[axes[1]] = ldexp(section->first[axes[1]], -section->level) + (pixels[1] - 0.5 - y) * sides[1];
        for (int x = placed_reaches(body, axes[1], at.v[axes[1]]) ? 0 : pixels[0]; x < pixels[0]; x++) {
            at.v[axes[0]] = ldexp(section->first[axes[0]], -section->level) + (x + 0.5) * sides[0];
            double distance = placed_distance(body, at);
            if (distance > 1.5 * zoom * sides[0] || !placed_reaches(body, axes[0], at.v[axes[0]]))
                continue;
            /* In pixels, and within the plane, which may cut the surface at a shallow angle. */
            double slopes[2];
            for (int k = 0; k < 2; k++) {
                struct vec next = at;
                next.v[axes[k]] += sides[k];
                slopes[k] = placed_distance(body, next) - distance;
            }
            distance /= fmax(hypot(slopes[0], slopes[1]), 0.1 * sides[0]);
            uint32_t *pixel = &cover[(size_t)y * pixels[0] + x];
            *pixel = over(*pixel, COLOR_SOLID, CLAMP(0.5 - distance, 0, 1));
            *pixel = over(*pixel, COLOR_OUTLINE, CLAMP(0.5 + OUTLINE_WIDTH / 2 * zoom - fabs(distance), 0, 1));
        }
    }
}

void moving_bodies_draw(uint32_t *cover, int width, int height, double zoom, const GArray *bodies,
                        const struct section *section, double depth)
{
    int normal = 3 - section->axes[0] - section->axes[1];
    for (guint n = 0; n < bodies->len; n++) {
        const struct placed_body *body = &g_array_index(bodies, struct placed_body, n);
        struct vec at = {{0}};
        at.v[normal] = normal < body->root->grid.dimensions ? ldexp(depth, -section->level) : 0.5;
        if (placed_reaches(body, normal, at.v[normal]))
            draw_body(cover, (int[]){width, height}, zoom, body, section, at);
    }
}
