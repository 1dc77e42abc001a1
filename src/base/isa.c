#include "base/isa.h"

const nb_choice nb_isas[] = {
    {"baseline", NB_ISA_BASELINE, "SSE2 or NEON"},
    {"avx2", NB_ISA_AVX2, "AVX2"},
    {"avx512", NB_ISA_AVX512, "AVX-512 F, DQ, BW and VL"},
    {0},
};

bool nb_isa_runs_here(nb_isa isa) {
#ifdef __x86_64__
    if (isa == NB_ISA_AVX2)
        return __builtin_cpu_supports("avx2");
    if (isa == NB_ISA_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
#endif
    return isa == NB_ISA_BASELINE;
}

nb_isa nb_isa_best(void) {
    int isa = NB_ISA_COUNT - 1;
    while (!nb_isa_runs_here((nb_isa)isa))
        isa--;
    return (nb_isa)isa;
}
