#pragma once

#include <mote/isa.hpp>

namespace mote::lanes {

/// Returns `visit.operator()<isa>()`. The CPU must support `isa`.
///
/// A file that is compiled for every instruction set defines a function template over Isa and instantiates
/// it for `native_isa`. Everyone else sees only its declaration, and reaches it through here.
template <class Visit>
decltype(auto) dispatch(Isa isa, Visit visit) {
    switch (isa) {
#if defined(__x86_64__)
    case Isa::sse2: return visit.template operator()<Isa::sse2>();
    case Isa::avx2: return visit.template operator()<Isa::avx2>();
    case Isa::avx512: return visit.template operator()<Isa::avx512>();
#elif defined(__aarch64__)
    case Isa::neon: return visit.template operator()<Isa::neon>();
#endif
    default: return visit.template operator()<Isa::scalar>();
    }
}

}  // namespace mote::lanes
