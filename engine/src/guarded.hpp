#pragma once

#include <exception>
#include <new>

#include <mote/result.hpp>

namespace mote {

/// Runs `work`, which returns a Result, and turns what the standard library throws into an error.
template <class Work>
auto guarded(const Work& work) -> decltype(work()) {
    try {
        return work();
    } catch (const std::bad_alloc&) {
        return Error{"out of memory", Error::Kind::out_of_memory};
    } catch (const std::exception& exception) {
        return Error{exception.what()};
    }
}

}  // namespace mote
