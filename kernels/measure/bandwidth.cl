/* Reads and writes each CHUNK once. The two buffers may be the same. */
kernel void stream(global const CHUNK *from, global CHUNK *to)
{
    to[get_global_id(0)] = from[get_global_id(0)] + 1.0f;
}
