/* Orthographic ray casting. A ray's answer leaves the colour map to the host: it is (colour value x gain, gain, grey),
 * and the pixel will be gain x the mapped colour + grey. Such answers can be averaged. */

typedef struct {
    volume bricks, field, body, color;
    int hollow;
    float3 size, right, up, sky, ahead;
    float pixel; /* cells a pixel */
    int2 picture;
} scene;

#define SCENE_PARAMETERS                                                                                               \
    VOLUME_PARAMETERS(bricks), VOLUME_PARAMETERS(field), VOLUME_PARAMETERS(body), VOLUME_PARAMETERS(color),            \
        int hollow, float4 size, float4 right, float4 up, float4 sky, int2 picture
#define SCENE                                                                                                          \
    {                                                                                                                  \
        VOLUME(bricks), VOLUME(field), VOLUME(body), VOLUME(color), hollow, size.xyz, right.xyz, up.xyz, sky.xyz,      \
            nonzero(cross(up.xyz, right.xyz)), size.w, picture                                                         \
    }

#define NO_HIT MAXFLOAT

/* A direction whose components can all be divided by. */
static float3 nonzero(float3 direction)
{
    return copysign(fmax(fabs(direction), 1e-6f), direction);
}

static float least(float3 v)
{
    return fmin(v.x, fmin(v.y, v.z));
}

/* How far along the ray it leaves a box through each pair of sides; with -ahead, minus where it enters. */
static float3 exits(float3 from, float3 ahead, float3 low, float3 high)
{
    return fmax((low - from) / ahead, (high - from) / ahead);
}

/* Narrows down where a volume passes a level between two distances; `sign` is that of the far side. */
static float crossing(const volume *v, float3 from, float3 ahead, float near, float far, float level, float sign)
{
    for (int i = 0; i < 6; i++) {
        float middle = 0.5f * (near + far);
        if (sign * (value_at(v, from + middle * ahead) - level) > 0.0f)
            far = middle;
        else
            near = middle;
    }
    return far;
}

/* Rays start where they enter the box, so a hit at 0 is a cut face. */
static float hit_body(const scene *s, float3 from, float end)
{
    if (s->body.count.x == 0)
        return NO_HIT;
    float3 low = low_corner(&s->body), high = high_corner(&s->body);
    float t = -least(exits(from, -s->ahead, low, high)), voxel = 1.0f / s->body.place.w;
    t = t < voxel ? 0.0f : t;
    end = fmin(end, least(exits(from, s->ahead, low, high)));
    bool in_fluid = !s->hollow;
    for (float last = t; t < end;) {
        float gap = value_at(&s->body, from + t * s->ahead) - BODY_SKIN;
        if (gap < 0.0f && in_fluid)
            return crossing(&s->body, from, s->ahead, last, t, BODY_SKIN, -1.0f);
        in_fluid |= gap > 0.3f;
        last = t;
        t += voxel * fmax(0.8f * fabs(gap), 0.2f);
    }
    return NO_HIT;
}

static float hit_surface(const scene *s, float3 from, float end)
{
    const volume *bricks = &s->bricks;
    float step = 0.5f / s->field.place.w, side = 1.0f / bricks->place.w;
    for (int i = 0; i * step < end;) {
        float t = i * step;
        float3 at = from + t * s->ahead;
        int3 brick = clamp(convert_int3(to_voxels(bricks, at) + 0.5f), (int3)(0), bricks->count.xyz - 1);
        if (bricks->values[index_of(bricks->count, brick)] <= 0.0f) {
            float3 low = low_corner(bricks) + side * convert_float3(brick);
            i += 1 + (int)fmax(least(exits(at, s->ahead, low, low + side)) / step, 0.0f);
        } else if (value_at(&s->field, at) > 0.0f) {
            return crossing(&s->field, from, s->ahead, fmax(t - step, 0.0f), t, 0.0f, 1.0f);
        } else {
            i++;
        }
    }
    /* Less than a step may be left before the far side or a body. */
    if (value_at(&s->field, from + end * s->ahead) > 0.0f)
        return crossing(&s->field, from, s->ahead, fmax(end - step, 0.0f), end, 0.0f, 1.0f);
    return NO_HIT;
}

/* The share of the light from one direction that gets through the bricks. */
static float daylight(const scene *s, float3 at, float3 direction, float first, float growth, float density)
{
    float side = 1.0f / s->bricks.place.w, depth = 0.0f;
    float end = fmin(least(exits(at, nonzero(direction), (float3)(0.0f), s->size)), length(s->size));
    for (float t = first * side, step = side; t < end; t += step) {
        /* The last step counts in part, or shadows would come in bands. */
        depth += value_at(&s->bricks, at + t * direction) * fmin((end - t) / step, 1.0f);
        step *= growth;
    }
    return exp(-density * depth);
}

/* The diffuse and the specular light on a surface. The lamp stands above the viewer's left shoulder. */
static float2 light_at(const scene *s, float3 at, float3 normal)
{
    float3 lamp = normalize(0.6f * s->up - 0.28f * s->right - 0.75f * s->ahead);
    float sky = daylight(s, at, normalize(normal - 0.6f * s->ahead), 1.3f, 1.35f, 0.9f);
    float sun = daylight(s, at + normal / s->bricks.place.w, lamp, 0.5f, 1.25f, 0.7f);
    float facing = fmax(-dot(normal, s->ahead), 0.0f);
    float diffuse = (0.36f + 0.22f * facing) * (0.45f + 0.55f * sky) +
                    0.48f * fmax(dot(normal, lamp), 0.0f) * (0.35f + 0.65f * sun);
    float specular = 0.36f * sun * pown(fmax(dot(normal, normalize(lamp - s->ahead)), 0.0f), 36);
    return (float2)(fmin(diffuse, 1.0f), specular);
}

/* The far sides of the box, with a shadow on the floor. */
static float backdrop(const scene *s, float3 at, float3 leaves)
{
    if (dot(leaves, fabs(s->sky)) > least(leaves))
        return leaves.x == least(leaves) ? 0.94f : 0.965f;
    if (dot(s->ahead, s->sky) > 0.0f)
        return 0.915f;
    return 0.915f * (0.8f + 0.2f * daylight(s, at, s->sky, 0.5f, 1.0f, 0.5f));
}

/* The pixel is counted from the bottom left corner. The answer ends with the depth of what it meets, behind the middle
 * of the box. */
static float4 trace(const scene *s, float2 pixel)
{
    float2 offset = (pixel - 0.5f * convert_float2(s->picture)) * s->pixel;
    float3 from = 0.5f * s->size + offset.x * s->right + offset.y * s->up;
    float3 enters = exits(from, -s->ahead, (float3)(0.0f), s->size),
           leaves = exits(from, s->ahead, (float3)(0.0f), s->size);
    float end = least(leaves) + least(enters);
    if (end <= 0.0f)
        return (float4)(0.0f, 0.0f, 1.0f, NO_HIT);
    from -= least(enters) * s->ahead;
    float body = hit_body(s, from, end), surface = hit_surface(s, from, fmin(body, end));
    float t = fmin(body, surface);
    if (t == NO_HIT)
        return (float4)(0.0f, 0.0f, backdrop(s, from + end * s->ahead, leaves), NO_HIT);

    float3 at = from + t * s->ahead, normal;
    if (t == 0.0f)
        normal = select((float3)(0.0f), -sign(s->ahead), enters == least(enters));
    else if (surface < body)
        normal = -gradient_at(&s->field, at);
    else
        normal =
            gradient_at(&s->body, at + 0.5f / s->body.place.w * normalize(gradient_at(&s->body, at) - 0.2f * s->ahead));
    float size = fmax(fabs(normal.x), fmax(fabs(normal.y), fabs(normal.z)));
    float2 light = light_at(s, at, size > 0.0f && size < MAXFLOAT ? normalize(normal / size) : -s->ahead);
    float gain = light.x * (1.0f - light.y);
    return surface < body ? (float4)(gain * value_at(&s->color, at), gain, light.y, t - least(enters))
                          : (float4)(0.0f, 0.0f, 0.84f * gain + light.y, t - least(enters));
}

/* One ray through the middle of each pixel. */
kernel void cast(int first, int end, SCENE_PARAMETERS, global float4 *samples)
{
    int i = first + get_global_id(0);
    if (i >= end)
        return;
    const scene s = SCENE;
    samples[i] = trace(&s, (float2)(i % picture.x, i / picture.x) + 0.5f);
}

static bool differ(float4 a, float4 b)
{
    float value_a = a.x / fmax(a.y, 1e-6f), value_b = b.x / fmax(b.y, 1e-6f);
    return fabs(a.y - b.y) > 0.05f || fabs(a.z - b.z) > 0.02f ||
           fabs(value_a - value_b) > 0.1f * fmax(value_a, value_b);
}

/* Eight more rays, no two in one row or column, where a pixel differs from a neighbour. */
kernel void refine(int first, int end, SCENE_PARAMETERS, global const float4 *samples, global float *colors,
                   global uint *cover, global float *depths)
{
    int i = first + get_global_id(0);
    if (i >= end)
        return;
    int x = i % picture.x, y = i / picture.x;
    float4 own = samples[i];
    float3 sum = own.xyz;
    if (differ(own, samples[i - (x > 0)]) || differ(own, samples[i + (x + 1 < picture.x)]) ||
        differ(own, samples[y > 0 ? i - picture.x : i]) ||
        differ(own, samples[y + 1 < picture.y ? i + picture.x : i])) {
        const scene s = SCENE;
        for (int k = 0; k < 8; k++)
            sum += trace(&s, (float2)(x, y) + ((float2)(k, (3 * k + 1) % 8) + 0.5f) / 8.0f).xyz;
        sum /= 9.0f;
    }
    uint alpha = convert_uchar_sat_rte(255.0f * (1.0f - sum.y));
    uint grey = min((uint)convert_uchar_sat_rte(255.0f * sum.z), alpha);
    depths[i] = own.w;
    colors[i] = sum.y > 0.0f ? sum.x / sum.y : NAN;
    cover[(picture.y - 1 - y) * picture.x + x] = alpha << 24 | grey * 0x010101u;
}
