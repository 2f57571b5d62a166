#include "app/picture/ticks.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Of a step: an end that misses a round number by far less than a pixel still gets its tick. */
#define SLACK 1e-3

static void append_power(char text[NUMBER_TEXT], const char *base, int exponent)
{
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    char digits[16];
    g_snprintf(digits, sizeof digits, "%d", exponent);
    g_strlcat(text, base, NUMBER_TEXT);
    for (const char *digit = digits; *digit; digit++)
        g_strlcat(text, *digit == '-' ? "⁻" : raised[*digit - '0'], NUMBER_TEXT);
}

void ticks_number(char text[NUMBER_TEXT], double value, int digits)
{
    /* Rounded first, so that 12345 to three digits is 12300 and needs no power. */
    char rounded[NUMBER_TEXT];
    g_snprintf(rounded, sizeof rounded, "%.*e", digits - 1, fabs(value));
    g_snprintf(text, NUMBER_TEXT, "%s%.*g", value < 0 ? "−" : "", MAX(digits, 6), strtod(rounded, NULL));
    char *power = strchr(text, 'e');
    if (power) {
        *power = '\0';
        append_power(text, "×10", (int)strtol(power + 1, NULL, 10));
    }
}

static int count_between(double low, double high, double step)
{
    return (int)(floor(high / step + SLACK) - ceil(low / step - SLACK)) + 1;
}

static bool ends_on(double low, double high, double step)
{
    return fabs(remainder(low, step)) < SLACK * step && fabs(remainder(high, step)) < SLACK * step;
}

/* Sets the step and the power of ten of its last digit. A coarser step wins if it reaches both ends, and quarters are
 * used only then. */
static void choose_step(double low, double high, int most, double *step, int *last_digit)
{
    static const double mantissas[] = {1, 2, 2.5, 5};
    int first = (int)floor(log10((high - low) / most));
    bool found = false;
    for (int i = 0;; i++) {
        int power = first + i / 4;
        double candidate = mantissas[i % 4] * pow(10, power);
        bool quarters = i % 4 == 2;
        int count = count_between(low, high, candidate);
        bool on_ends = ends_on(low, high, candidate);
        if (i > 0 && count < (found ? MAX(4, most / 2) : 2))
            return;
        if ((quarters || found) && !on_ends)
            continue;
        *step = candidate;
        *last_digit = power - quarters;
        found = count <= most;
        if (found && on_ends)
            return;
    }
}

int ticks_exponent(double largest, int last_digit)
{
    int exponent = (int)floor(log10(largest) + SLACK);
    return exponent >= -3 && (exponent < 5 || last_digit < 3) ? 0 : exponent;
}

const char *ticks_metres(double largest, int *exponent)
{
    int thousands = largest < 1e-6 ? -3 : largest < 0.99e-3 ? -2 : largest < 0.5 ? -1 : largest >= 5e3;
    *exponent = 3 * thousands;
    return (const char *[]){"nm", "µm", "mm", "m", "km"}[thousands + 3];
}

void ticks_write(struct ticks *ticks, struct number_format format)
{
    ticks->format = format;
    *ticks->factor = '\0';
    if (format.exponent)
        append_power(ticks->factor, "×10", format.exponent);
    for (int i = 0; i < ticks->count; i++)
        g_snprintf(ticks->labels[i], NUMBER_TEXT, "%s%.*f", ticks->at[i] < 0 ? "−" : "",
                   MAX(format.exponent - format.last_digit, 0), fabs(ticks->at[i]) / pow(10, format.exponent));
}

void ticks_linear(struct ticks *ticks, double low, double high, int most)
{
    *ticks = (struct ticks){0};
    double largest = fmax(fabs(low), fabs(high));
    if (!isnormal(high - low) || high - low < 1e-14 * largest)
        return;
    double step = 1;
    int last_digit = 0;
    choose_step(low, high, CLAMP(most, 2, TICKS_MAX), &step, &last_digit);

    ticks->count = MIN(count_between(low, high, step), TICKS_MAX);
    for (int i = 0; i < ticks->count; i++)
        ticks->at[i] = (ceil(low / step - SLACK) + i) * step;
    ticks_write(ticks, (struct number_format){ticks_exponent(largest, last_digit), last_digit});
}

static void add_log_tick(struct ticks *ticks, int mantissa, int power, bool plain)
{
    char *label = ticks->labels[ticks->count];
    ticks->at[ticks->count] = mantissa * pow(10, power);
    if (plain || mantissa != 1)
        ticks_number(label, ticks->at[ticks->count], 1);
    else
        append_power(label, "10", power);
    ticks->count++;
}

void ticks_log(struct ticks *ticks, double low, double high, int most)
{
    double decades = log10(high) - log10(low);
    most = CLAMP(most, 3, TICKS_MAX);
    if (decades < 1) {
        ticks_linear(ticks, low, high, most - 1);
        return;
    }
    static const int mantissas[] = {1, 2, 5};
    int each = decades < 2 || 3 * decades < most ? 3 : 1;
    int skip = (int)ceil(decades / most);
    bool plain = low >= 1e-4 && high < 1e5;
    *ticks = (struct ticks){0};
    for (int power = (int)floor(log10(low)); power <= (int)ceil(log10(high)); power++)
        for (int i = 0; i < each && power % skip == 0 && ticks->count < TICKS_MAX; i++) {
            double at = mantissas[i] * pow(10, power);
            if (at >= low * (1 - SLACK) && at <= high * (1 + SLACK))
                add_log_tick(ticks, mantissas[i], power, plain);
        }
}
