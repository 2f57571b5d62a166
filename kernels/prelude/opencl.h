#define INLINE static inline __attribute__((always_inline))
#define CONSTANT constant
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#define HAS_VECTOR_TYPES
