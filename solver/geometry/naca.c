#include "solver/geometry/naca.h"

#include <glib.h>
#include <math.h>
#include <string.h>

bool shape_parse_naca(const char *digits, struct naca *naca)
{
    /* The mean lines 210 to 250, for a design lift coefficient of 0.3. */
    static const double joints[] = {0.0580, 0.1260, 0.2025, 0.2900, 0.3910};
    static const double factors[] = {361.4, 51.64, 15.957, 6.643, 3.230};

    size_t count = strlen(digits);
    if ((count != 4 && count != 5) || strspn(digits, "0123456789") != count)
        return false;
    int first = digits[0] - '0', second = digits[1] - '0';
    *naca = (struct naca){.thickness = g_ascii_strtod(digits + count - 2, NULL) / 100, .five_digits = count == 5};
    if (count == 4) {
        naca->camber = first / 100.;
        naca->crest = second / 10.;
        return first == 0 || second > 0;
    }
    if (second < 1 || second > 5 || digits[2] != '0')
        return false;
    naca->camber = factors[second - 1] / 6 * first / 2;
    naca->crest = joints[second - 1];
    return true;
}

static double mean_line(const struct naca *naca, double x, double *slope)
{
    double k = naca->camber, m = naca->crest;
    if (!naca->five_digits) {
        double run = x < m ? m : 1 - m, from_crest = (x - m) / run;
        *slope = -2 * k * from_crest / run;
        return k * (1 - from_crest * from_crest);
    }
    if (x >= m) {
        *slope = -k * m * m * m;
        return *slope * (x - 1);
    }
    *slope = k * (3 * x * x - 6 * m * x + m * m * (3 - m));
    return k * x * (x * x - 3 * m * x + m * m * (3 - m));
}

static double half_thickness(const struct naca *naca, double x, double *slope)
{
    double root = sqrt(x), scale = 5 * naca->thickness;
    *slope = scale * (0.2969 / (2 * root) - 0.1260 + x * (-2 * 0.3516 + x * (3 * 0.2843 - x * 4 * 0.1036)));
    return scale * (0.2969 * root + x * (-0.1260 + x * (-0.3516 + x * (0.2843 - x * 0.1036))));
}

/* The thickness is laid off normal to the mean line, so find the station whose normal passes through the point. The
 * distance is then that to the circle, centred on the mean line's tangent, which touches the section at that station.
 */
double naca_level(const struct naca *naca, double x, double y)
{
    const double nose = 1e-14; /* the thickness has no slope at 0 */
    double station = CLAMP(x, nose, 1), along = 0, across = 0;
    for (int i = 0; i < 12; i++) {
        double slope = 0, dx = x - station, dy = y - mean_line(naca, station, &slope);
        double cosine = 1 / sqrt(1 + slope * slope);
        along = (dx + dy * slope) * cosine;
        across = (dy - dx * slope) * cosine;
        double next = CLAMP(station + along * cosine, nose, 1);
        if (fabs(next - station) < 1e-9)
            break;
        station = next;
    }
    double slope = 0, half = half_thickness(naca, station, &slope), center = half * slope;
    return sqrt(across * across + (along - center) * (along - center)) - sqrt(half * half + center * center);
}

void naca_bounds(const struct naca *naca, double min[2], double max[2])
{
    enum { STATIONS = 400 };
    min[0] = min[1] = max[1] = 0;
    max[0] = 1;
    for (int i = 1; i < STATIONS; i++) {
        double x = pow((double)i / STATIONS, 2), slope = 0, unused = 0;
        double y = mean_line(naca, x, &slope), rise = half_thickness(naca, x, &unused) / hypot(1, slope);
        min[0] = fmin(min[0], x - rise * slope);
        min[1] = fmin(min[1], y - rise);
        max[1] = fmax(max[1], y + rise);
    }
}
