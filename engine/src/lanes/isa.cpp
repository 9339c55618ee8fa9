#include <mote/isa.hpp>

#include <algorithm>
#include <array>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace mote {

std::span<const Isa> supported_isas() {
#if defined(__x86_64__)
    static constexpr std::array family{Isa::scalar, Isa::sse2, Isa::avx2, Isa::avx512};
    static const std::size_t count = [] {
        // The compiler's test, unlike xsimd's, also asks whether the system saves the wide registers.
        __builtin_cpu_init();
        // Not every compiler can ask for F16C, and some virtual machines offer AVX2 without it.
        unsigned unused = 0;
        unsigned features = 0;
        __get_cpuid(1, &unused, &unused, &features, &unused);
        const bool avx2 =
            (features & bit_F16C) != 0 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
        const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
                            __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                            __builtin_cpu_supports("avx512vl");
        return avx512 ? 4 : avx2 ? 3 : 2;
    }();
    return std::span(family).first(count);
#elif defined(__aarch64__)
    static constexpr std::array family{Isa::scalar, Isa::neon};
    return family;
#else
    static constexpr std::array family{Isa::scalar};
    return family;
#endif
}

Isa best_isa() {
    return supported_isas().back();
}

bool is_supported(Isa isa) {
    return std::ranges::count(supported_isas(), isa) != 0;
}

std::string_view name(Isa isa) {
    constexpr std::array names{"scalar", "sse2", "avx2", "avx512", "neon"};
    return names[static_cast<std::size_t>(isa)];
}

}  // namespace mote
