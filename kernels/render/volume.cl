/* The volumes that rays pass through, and the kernels that prepare them. Positions are in cells from the corner of the
 * box in view. Each kernel takes its items from `first` to `end`. */

typedef struct {
    global const float *values;
    float4 place; /* of voxel 0, and voxels a cell */
    int4 count;
} volume;

#define VOLUME_PARAMETERS(name) global float *name##_values, float4 name##_place, int4 name##_count
#define VOLUME(name)                                                                                                   \
    {                                                                                                                  \
        name##_values, name##_place, name##_count                                                                      \
    }

/* Bodies are drawn this many voxels fat, so that a plate between two voxels shows. */
#define BODY_SKIN 0.62f

static float3 to_voxels(const volume *v, float3 at)
{
    return (at - v->place.xyz) * v->place.w;
}

static int index_of(int4 count, int3 voxel)
{
    return voxel.x + count.x * (voxel.y + count.y * voxel.z);
}

static int3 voxel_of(int4 count, int index)
{
    return (int3)(index % count.x, index / count.x % count.y, index / count.x / count.y);
}

static float value_at(const volume *v, float3 at)
{
    int3 last = v->count.xyz - 1;
    /* Unlike clamp, these bring a NaN within bounds on every device. */
    float3 place = fmin(fmax(to_voxels(v, at), (float3)(0.0f)), convert_float3(last));
    int3 low = convert_int3(place);
    float3 share = place - convert_float3(low);
    int3 next = min(last - low, (int3)(1)) * (int3)(1, v->count.x, v->count.x * v->count.y);
    global const float *p = v->values + index_of(v->count, low);
    float4 left = (float4)(p[0], p[next.y], p[next.z], p[next.y + next.z]);
    p += next.x;
    float4 along_x = mix(left, (float4)(p[0], p[next.y], p[next.z], p[next.y + next.z]), share.x);
    float2 along_y = mix(along_x.even, along_x.odd, share.y);
    return mix(along_y.x, along_y.y, share.z);
}

/* Differences a voxel wide give normals that turn smoothly from one voxel to the next. */
static float3 gradient_at(const volume *v, float3 at)
{
    float2 h = (float2)(0.8f / v->place.w, 0.0f);
    return (float3)(value_at(v, at + h.xyy) - value_at(v, at - h.xyy),
                    value_at(v, at + h.yxy) - value_at(v, at - h.yxy),
                    value_at(v, at + h.yyx) - value_at(v, at - h.yyx));
}

static float3 low_corner(const volume *v)
{
    return v->place.xyz - 0.5f / v->place.w;
}

static float3 high_corner(const volume *v)
{
    return low_corner(v) + convert_float3(v->count.xyz) / v->place.w;
}

static bool covers(const volume *v, float3 at)
{
    return all(at > low_corner(v)) && all(at < high_corner(v));
}

kernel void magnitude(int first, int end, global const float *vectors, global float *field, int start, float scale,
                      float offset)
{
    int i = first + get_global_id(0);
    if (i >= end)
        return;
    /* Solids give 0, and must stay outside the surface. */
    float size = length(vload3(i, vectors));
    field[start + i] = size > 0.0f ? scale * size + offset : fmin(offset, 0.0f);
}

kernel void sign_body(int first, int end, global float *body)
{
    int i = first + get_global_id(0);
    if (i < end)
        body[i] = body[i] > 0.5f ? -REACH : REACH;
}

/* Floats of one sign order by size as their bits do, so an integer minimum keeps the nearest point. The plain read
 * before it races, harmlessly: it only saves work, as values never rise or change sign. */
kernel void splat_body(int first, int end, VOLUME_PARAMETERS(body), global const float4 *points)
{
    int i = first + get_global_id(0);
    if (i >= end)
        return;
    const volume body = VOLUME(body);
    float3 point = to_voxels(&body, points[i].xyz);
    int3 low = max(convert_int3(floor(point)) - (REACH - 1), (int3)(0));
    int3 high = min(convert_int3(floor(point)) + REACH, body.count.xyz - 1);
    for (int z = low.z; z <= high.z; z++)
        for (int y = low.y; y <= high.y; y++)
            for (int x = low.x; x <= high.x; x++) {
                volatile global uint *bits =
                    (volatile global uint *)body_values + index_of(body.count, (int3)(x, y, z));
                float3 offset = (float3)(x, y, z) - point;
                if (dot(offset, offset) >= REACH * REACH)
                    continue;
                uint known = *bits, nearer = as_uint(copysign(sqrt(dot(offset, offset)), as_float(known)));
                if (nearer < known)
                    atomic_min(bits, nearer);
            }
}

/* Fades a field of (value - level) to a value of zero next to bodies. */
kernel void clear_walls(int first, int end, VOLUME_PARAMETERS(field), VOLUME_PARAMETERS(body), float level)
{
    int i = first + get_global_id(0);
    if (i >= end)
        return;
    const volume body = VOLUME(body);
    float3 at = field_place.xyz + convert_float3(voxel_of(field_count, i)) / field_place.w;
    if (covers(&body, at))
        field_values[i] =
            (field_values[i] + level) * pown(smoothstep(REACH - 2.0f, REACH, value_at(&body, at)), 3) - level;
}

/* The same within `reach` of each edge of the grid where one of the faces `inlets` meets one of the faces `walls`. Both
 * are bits by face. The grid goes from `low` to `high`. */
kernel void clear_inlets(int first, int end, VOLUME_PARAMETERS(field), float level, int inlets, int walls, float4 low,
                         float4 high, float reach)
{
    int i = first + get_global_id(0);
    if (i >= end)
        return;
    float3 at = field_place.xyz + convert_float3(voxel_of(field_count, i)) / field_place.w;
    const float gaps[6] = {at.x - low.x, high.x - at.x, at.y - low.y, high.y - at.y, at.z - low.z, high.z - at.z};
    float nearest = reach;
    for (int inlet = 0; inlet < 6; inlet++)
        for (int wall = 0; wall < 6; wall++)
            if (inlet / 2 != wall / 2 && (inlets >> inlet & walls >> wall & 1))
                nearest = fmin(nearest, hypot(0.5f * gaps[inlet], gaps[wall]));
    field_values[i] = (field_values[i] + level) * pown(smoothstep(0.5f * reach, reach, nearest), 3) - level;
}

/* A brick holds the share of it that the surface or a body fills, which casts the soft shadows. It is exactly 0 where a
 * ray may skip it. */
kernel void sum_bricks(int first, int end, VOLUME_PARAMETERS(bricks), VOLUME_PARAMETERS(field), VOLUME_PARAMETERS(body),
                       int hollow)
{
    int i = first + get_global_id(0);
    if (i >= end)
        return;
    int3 brick = voxel_of(bricks_count, i);
    int inside = 0;
    for (int z = 0; z <= BRICK; z++)
        for (int y = 0; y <= BRICK; y++)
            for (int x = 0; x <= BRICK; x++)
                inside +=
                    field_values[index_of(field_count, min(BRICK * brick + (int3)(x, y, z), field_count.xyz - 1))] >
                    0.0f;
    float filled = inside / (float)((BRICK + 1) * (BRICK + 1) * (BRICK + 1));

    const volume body = VOLUME(body);
    float3 center = bricks_place.xyz + convert_float3(brick) / bricks_place.w;
    for (int k = 0; k < 8 && !hollow; k++) {
        float3 at = center + ((float3)(k & 1, k >> 1 & 1, k >> 2) - 0.5f) * 0.5f / bricks_place.w;
        if (covers(&body, at))
            filled += clamp(1.0f - 0.5f * value_at(&body, at), 0.0f, 1.0f) / 8.0f;
    }
    bricks_values[i] = fmin(filled, 1.0f);
}
