#include "lanes/float_mode.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#elif !defined(__aarch64__)
#error "Mote runs on x86-64 and AArch64"
#endif

namespace mote::lanes {
namespace {

#if defined(__x86_64__)
constexpr std::uint64_t fixed_mode = 0x9FC0;  // MXCSR: flush to zero, denormals are zero, all traps masked.
constexpr std::uint64_t sticky_flags = 0x3F;

std::uint64_t read_mode() {
    return _mm_getcsr();
}

void write_mode(std::uint64_t mode) {
    _mm_setcsr(static_cast<unsigned>(mode));
}
#else
constexpr std::uint64_t fixed_mode = 1U << 24U;  // FPCR: flush to zero.
constexpr std::uint64_t sticky_flags = 0;

std::uint64_t read_mode() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

void write_mode(std::uint64_t mode) {
    asm volatile("msr fpcr, %0" : : "r"(mode));
}
#endif

// Writing the register stalls the pipeline, so a nested guard leaves it alone.
bool is_fixed(std::uint64_t mode) {
    return (mode & ~sticky_flags) == fixed_mode;
}

}  // namespace

FloatMode::FloatMode() : host_(read_mode()) {
    if (!is_fixed(host_)) write_mode(fixed_mode | (host_ & sticky_flags));
}

FloatMode::~FloatMode() {
    if (!is_fixed(host_)) write_mode(host_);
}

}  // namespace mote::lanes
