#include "app/input/samples.h"

#include <stdint.h>
#include <string.h>

bool sample_type_is_known(struct sample_type type)
{
    bool wide = type.bytes == 4 || type.bytes == 8;
    return type.kind == 'f' ? wide
                            : (type.kind == 'u' || type.kind == 'i') && (wide || type.bytes == 1 || type.bytes == 2);
}

static double sample_at(struct sample_type type, const uint8_t *at)
{
    uint64_t bits = 0;
    for (int k = 0; k < type.bytes; k++)
        bits = bits << 8 | at[type.big_endian ? k : type.bytes - 1 - k];
    if (type.kind != 'f') {
        uint64_t sign = type.kind == 'i' ? bits & UINT64_C(1) << (8 * type.bytes - 1) % 64 : 0;
        return sign ? -(double)(2 * sign - bits) : (double)bits;
    }
    float single = 0;
    double twice = 0;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    memcpy(&twice, &bits, sizeof twice);
    return type.bytes == 4 ? single : twice;
}

void samples_read(struct sample_type type, const void *bytes, size_t stride, size_t count, double *values)
{
    const uint8_t *at = bytes;
    bool plain = type.bytes == 1 && type.kind == 'u';
    for (size_t n = 0; n < count; n++, at += stride * type.bytes)
        values[n] = plain ? *at : sample_at(type, at);
}
