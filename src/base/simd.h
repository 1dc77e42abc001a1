/* Vectors for *_kernels.c files, which are compiled once for each instruction set.
 *
 * Each lane computes its own voxel and rounds as IEEE 754 says, so the vector width cannot change a result. Operators
 * come from the compiler's vector types; the few that C lacks are here, each with a portable form. -DNB_LANES=n forces
 * that form at any width, which tests a width that the machine does not have. */
#ifndef NB_BASE_SIMD_H
#define NB_BASE_SIMD_H

#include <float.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(FLT_EVAL_METHOD == 0, "floats must be computed as floats; on 32-bit x86 add -msse2 -mfpmath=sse");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "encoded voxels are little-endian");

#define NB_PASTE(name, isa) name##_##isa
#define NB_WITH_ISA(name, isa) NB_PASTE(name, isa)
#define NB_KERNEL(name) NB_WITH_ISA(name, NB_KERNEL_ISA)

#if !defined NB_LANES && defined __AVX512F__
#define NB_LANES 16
#define NB_X86(name) _mm512_##name
#elif !defined NB_LANES && defined __AVX2__
#define NB_LANES 8
#define NB_X86(name) _mm256_##name
#elif !defined NB_LANES && defined __SSE2__
#define NB_LANES 4
#define NB_X86(name) _mm_##name
#elif !defined NB_LANES
#define NB_LANES 4
#endif

#if defined NB_X86 && NB_LANES == 4
#include <emmintrin.h>
#elif defined NB_X86
#include <immintrin.h>
#endif

/* For a function whose constant arguments must fold away, and a loop whose arrays must become registers. */
#define NB_INLINE static inline __attribute__((always_inline))
#if !defined NB_UNROLL && defined __clang__
#define NB_UNROLL _Pragma("clang loop unroll(full)") /* given a count, it would unroll before it inlines */
#elif !defined NB_UNROLL
#define NB_UNROLL _Pragma("GCC unroll 16")
#endif

typedef float nb_floats __attribute__((vector_size(4 * NB_LANES)));
typedef int32_t nb_ints __attribute__((vector_size(4 * NB_LANES)));
typedef uint32_t nb_words __attribute__((vector_size(4 * NB_LANES)));
typedef long long nb_x86_ints __attribute__((vector_size(4 * NB_LANES)));

/* No load or store needs alignment. */
typedef float nb_floats_in_memory __attribute__((vector_size(4 * NB_LANES), aligned(4)));
typedef uint32_t nb_words_in_memory __attribute__((vector_size(4 * NB_LANES), aligned(4)));

NB_INLINE nb_floats nb_load(const float *from) {
    return *(const nb_floats_in_memory *)from;
}

NB_INLINE void nb_store(float *to, nb_floats v) {
    *(nb_floats_in_memory *)to = v;
}

NB_INLINE nb_words nb_load_words(const uint32_t *from) {
    return *(const nb_words_in_memory *)from;
}

NB_INLINE void nb_store_words(uint32_t *to, nb_words v) {
    *(nb_words_in_memory *)to = v;
}

/* Stores each lane of four vectors, none above 255, as a byte. */
NB_INLINE void nb_store_bytes(uint8_t *to, const nb_words v[4]) {
#if defined NB_X86 && NB_LANES < 16
    nb_x86_ints bytes = NB_X86(packus_epi16)(NB_X86(packs_epi32)((nb_x86_ints)v[0], (nb_x86_ints)v[1]),
                                             NB_X86(packs_epi32)((nb_x86_ints)v[2], (nb_x86_ints)v[3]));
#if NB_LANES == 8
    bytes = _mm256_permutevar8x32_epi32(bytes, (nb_x86_ints)(nb_ints){0, 4, 1, 5, 2, 6, 3, 7});
#endif
    memcpy(to, &bytes, sizeof bytes);
#else
    uint32_t wide[4 * NB_LANES];
    uint8_t narrow[4 * NB_LANES];
    memcpy(wide, v, sizeof wide);
    for (size_t i = 0; i < 4 * NB_LANES; i++)
        narrow[i] = (uint8_t)wide[i];
    memcpy(to, narrow, sizeof narrow);
#endif
}

NB_INLINE nb_floats nb_splat(float v) {
    return v - (nb_floats){0};
}

NB_INLINE nb_words nb_splat_word(uint32_t v) {
    return v + (nb_words){0};
}

NB_INLINE nb_floats nb_to_floats(nb_ints v) {
    return __builtin_convertvector(v, nb_floats);
}

/* Towards 0. */
NB_INLINE nb_ints nb_to_ints(nb_floats v) {
    return __builtin_convertvector(v, nb_ints);
}

/* `mask` is the result of a comparison. */
NB_INLINE nb_words nb_select_words(nb_ints mask, nb_words yes, nb_words no) {
#if defined NB_X86 && NB_LANES == 8
    return (nb_words)_mm256_blendv_ps((nb_floats)no, (nb_floats)yes, (nb_floats)mask);
#else
    return ((nb_words)mask & yes) | (~(nb_words)mask & no);
#endif
}

NB_INLINE nb_floats nb_select(nb_ints mask, nb_floats yes, nb_floats no) {
    return (nb_floats)nb_select_words(mask, (nb_words)yes, (nb_words)no);
}

/* Both give `b` if either is a NaN, and between 0 and -0. */
NB_INLINE nb_floats nb_min(nb_floats a, nb_floats b) {
#ifdef NB_X86
    return NB_X86(min_ps)(a, b);
#else
    return nb_select(a < b, a, b);
#endif
}

NB_INLINE nb_floats nb_max(nb_floats a, nb_floats b) {
#ifdef NB_X86
    return NB_X86(max_ps)(a, b);
#else
    return nb_select(a > b, a, b);
#endif
}

/* The lesser of two that are not negative, and the greater of `v` and 0. Such floats are ordered as their bits are, and
 * x86 compares integers sooner. AVX2 has more units for them too, but AVX-512 has fewer. */
NB_INLINE nb_floats nb_least(nb_floats a, nb_floats b) {
#if defined NB_X86 && NB_LANES > 4
    return (nb_floats)NB_X86(min_epi32)((nb_x86_ints)a, (nb_x86_ints)b);
#else
    return nb_min(a, b);
#endif
}

NB_INLINE nb_floats nb_positive_part(nb_floats v) {
#if defined NB_X86 && NB_LANES == 8
    return (nb_floats)NB_X86(max_epi32)((nb_x86_ints)v, (nb_x86_ints){0});
#else
    return nb_max(v, nb_splat(0));
#endif
}

/* The least lane of a vector without NaNs. */
NB_INLINE float nb_least_lane(nb_floats v) {
#if defined NB_X86 && NB_LANES == 16
    return _mm512_reduce_min_ps(v);
#else
    float least = v[0];
    NB_UNROLL
    for (int lane = 1; lane < NB_LANES; lane++)
        least = v[lane] < least ? v[lane] : least;
    return least;
#endif
}

/* To [0, 1]. A NaN and -0 give 0. */
NB_INLINE nb_floats nb_clamp(nb_floats v) {
    return nb_min(nb_max(v, nb_splat(0)), nb_splat(1));
}

NB_INLINE nb_floats nb_abs(nb_floats v) {
    return (nb_floats)((nb_words)v & 0x7fffffffu);
}

/* Of a `size` that is not negative. */
NB_INLINE nb_floats nb_with_sign_of(nb_floats size, nb_floats v) {
    return (nb_floats)((nb_words)size | ((nb_words)v & 0x80000000u));
}

/* Rounds down what an int can hold. The sign of a 0 depends on the instruction set. */
NB_INLINE nb_floats nb_floor_moderate(nb_floats v) {
#if defined NB_X86 && NB_LANES == 16
    return _mm512_roundscale_ps(v, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
#elif defined NB_X86 && NB_LANES == 8
    return _mm256_floor_ps(v);
#else
    nb_ints whole = nb_to_ints(v);
    return nb_to_floats(whole + (nb_to_floats(whole) > v)); /* a comparison that holds is -1 */
#endif
}

NB_INLINE nb_ints nb_floor_ints(nb_floats v) {
    return nb_to_ints(nb_floor_moderate(v));
}

/* The same for any finite number. One that is too large to have a fraction is its own floor. */
NB_INLINE nb_floats nb_floors(nb_floats v) {
    nb_ints is_small = nb_abs(v) < 0x1p23f;
    return nb_select(is_small, nb_floor_moderate((nb_floats)((nb_ints)v & is_small)) + 0.0f, v);
}

NB_INLINE nb_floats nb_sqrt(nb_floats v) {
#ifdef NB_X86
    return NB_X86(sqrt_ps)(v);
#else
    NB_UNROLL
    for (int lane = 0; lane < NB_LANES; lane++)
        v[lane] = __builtin_sqrtf(v[lane]);
    return v;
#endif
}

/* Exactly v / divisor, where `v` is 0 or between 2^-70 and 2^70 in size, and `divisor` between 2^-40 and 2^40. */
NB_INLINE nb_floats nb_divide_moderate(nb_floats v, float divisor) {
#if defined NB_X86 && NB_LANES == 16
    /* One correction leaves the quotient within a last place, and from there the next one rounds it correctly
     * (Markstein 1990). That takes under half the time of the instruction. */
    nb_floats reciprocal = nb_splat(1 / divisor), quotient = v * reciprocal;
    NB_UNROLL
    for (int step = 0; step < 2; step++)
        quotient = _mm512_fmadd_ps(_mm512_fnmadd_ps(quotient, nb_splat(divisor), v), reciprocal, quotient);
    return quotient;
#else
    return v / divisor;
#endif
}

/* floor(v * max + 0.5) as exact arithmetic would give it, for `v` in [0, 1] and a `max` that is one less than a power
 * of two. The rounded product would tip a value just under a half upwards; here no step that decides the result rounds.
 */
NB_INLINE nb_ints nb_round_product(nb_floats v, float max) {
#if defined NB_X86 && NB_LANES == 16
    /* The sum's last place is 1. The only tie is at a `v` of 0.5, where the even neighbour is the upper one. */
    return (nb_ints)_mm512_fmadd_ps(v, nb_splat(max), nb_splat(0x1p23f)) & 0x7fffff;
#else
    if (max == 255) {
        /* With 31 bits after the point, v * 255 / 256 is v less a 256th of it. Only values under 1 / 128 are rounded
         * on the way, and the half that is added keeps those beside a step on their side of it. */
        nb_ints negated = nb_to_ints(v * -0x1p31f - 0.5f);
        return (nb_ints)(((nb_words)(negated >> 8) - (nb_words)negated + (1u << 22)) >> 23);
    }
    nb_floats scaled = v * (max + 1);
    nb_ints whole = nb_to_ints(scaled);
    nb_floats fraction = scaled - nb_to_floats(whole);
    /* The result is whole + floor(fraction - v + 0.5). A comparison that holds is -1. */
    return whole - (fraction - 0.5f >= v) + (v - 0.5f > fraction);
#endif
}

/* Exactly `a` where `b` equals it. */
NB_INLINE nb_floats nb_lerp(nb_floats a, nb_floats b, nb_floats t) {
    return a + (b - a) * t;
}

/* Lanes `first`, `first` + 2 and so on of `low` and then of `high`. */
NB_INLINE nb_floats nb_every_other(nb_floats low, nb_floats high, int first) {
#if defined NB_X86 && NB_LANES == 16
    nb_ints even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    return _mm512_permutex2var_ps(low, (nb_x86_ints)(even + first), high);
#elif defined NB_X86 && NB_LANES == 8
    nb_floats halves = first ? _mm256_shuffle_ps(low, high, 0xdd) : _mm256_shuffle_ps(low, high, 0x88);
    return (nb_floats)_mm256_permute4x64_epi64((nb_x86_ints)halves, 0xd8);
#else
    nb_floats v = {0};
    NB_UNROLL
    for (int lane = 0; lane < NB_LANES; lane++)
        v[lane] = (2 * lane < NB_LANES ? low : high)[(2 * lane + first) % NB_LANES];
    return v;
#endif
}

/* The first NB_WINDOW words of a table are cheap to look up, if nb_is_in_window() says that they serve every lane. */
#if defined NB_X86 && NB_LANES > 4
enum { NB_WINDOW = NB_LANES };
#else
enum { NB_WINDOW = 16 };
#endif

NB_INLINE bool nb_is_in_window(nb_words index) {
    nb_words outside = nb_splat_word(~(NB_WINDOW - 1u));
#if defined NB_X86 && NB_LANES == 16
    return !_mm512_test_epi32_mask((nb_x86_ints)index, (nb_x86_ints)outside);
#elif defined NB_X86 && NB_LANES == 8
    return _mm256_testz_si256((nb_x86_ints)index, (nb_x86_ints)outside);
#else
    uint32_t any = 0;
    NB_UNROLL
    for (int lane = 0; lane < NB_LANES; lane++)
        any |= index[lane];
    return !(any & outside[0]);
#endif
}

NB_INLINE nb_words nb_look_up_in_window(const uint32_t *table, nb_words index) {
#if defined NB_X86 && NB_LANES == 16
    return (nb_words)_mm512_permutexvar_epi32((nb_x86_ints)index, (nb_x86_ints)nb_load_words(table));
#elif defined NB_X86 && NB_LANES == 8
    return (nb_words)_mm256_permutevar8x32_epi32((nb_x86_ints)nb_load_words(table), (nb_x86_ints)index);
#else
    NB_UNROLL
    for (int lane = 0; lane < NB_LANES; lane++)
        index[lane] = table[index[lane]];
    return index;
#endif
}

/* A table of up to this many floats is looked up in registers. */
#if defined NB_X86 && NB_LANES > 4
enum { NB_SHORT_TABLE = 2 * NB_LANES };
#else
enum { NB_SHORT_TABLE = 0 };
#endif

/* table[index] in each lane. A table that `is_short` must have NB_SHORT_TABLE floats. */
NB_INLINE nb_floats nb_look_up(const float *table, nb_ints index, bool is_short) {
#if defined NB_X86 && NB_LANES == 16
    if (is_short)
        return _mm512_permutex2var_ps(nb_load(table), (nb_x86_ints)index, nb_load(table + 16));
#elif defined NB_X86 && NB_LANES == 8
    if (is_short)
        return nb_select(index > 7, _mm256_permutevar8x32_ps(nb_load(table + 8), (nb_x86_ints)index),
                         _mm256_permutevar8x32_ps(nb_load(table), (nb_x86_ints)index));
#endif
    (void)is_short;
    nb_floats v = {0};
    NB_UNROLL
    for (int lane = 0; lane < NB_LANES; lane++)
        v[lane] = table[index[lane]];
    return v;
}

/* Whether a <= b in any lane. */
NB_INLINE bool nb_any_at_most(nb_floats a, nb_floats b) {
#if defined NB_X86 && NB_LANES == 16
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ) != 0;
#elif defined NB_X86
    return NB_X86(movemask_ps)((nb_floats)(a <= b)) != 0;
#else
    nb_ints mask = a <= b;
    int32_t any = 0;
    NB_UNROLL
    for (int lane = 0; lane < NB_LANES; lane++)
        any |= mask[lane];
    return any != 0;
#endif
}

#endif
