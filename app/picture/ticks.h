/* Round numbers along an axis, and numbers as a figure prints them. */
#pragma once

enum { TICKS_MAX = 24, NUMBER_TEXT = 48 };

/* Labels count in 10^exponent, and end with the digit of 10^last_digit. */
struct number_format {
    int exponent, last_digit;
};

struct ticks {
    int count;
    struct number_format format; /* of linear ticks */
    double at[TICKS_MAX];
    char labels[TICKS_MAX][NUMBER_TEXT];
    char factor[NUMBER_TEXT]; /* what the labels leave out, as in "×10⁻⁵"; often empty */
};

/* About `most` ticks or fewer, but at least two, on multiples of 1, 2, 2.5 or 5 times a power of ten. Needs low < high.
 */
void ticks_linear(struct ticks *ticks, double low, double high, int most);
/* The power of ten that labels leave out, for numbers up to this size; 0 unless they would be long. */
int ticks_exponent(double largest, int last_digit);
/* The unit that suits lengths up to this many metres, and its power of ten. */
const char *ticks_metres(double largest, int *exponent);
/* Writes the labels and the factor again. */
void ticks_write(struct ticks *ticks, struct number_format format);
/* Needs 0 < low < high. */
void ticks_log(struct ticks *ticks, double low, double high, int most);
/* With a true minus sign, and a power of ten where it is very large or small. */
void ticks_number(char text[NUMBER_TEXT], double value, int digits);
