#include "c/call.hpp"

#include <cstdio>
#include <cstring>
#include <new>
#include <stdexcept>

namespace mote::c {
namespace {

/// Allocates nothing, since memory may be what ran out.
mote_result write(mote_error* error, mote_result code, const char* subject, const char* rest = "") {
    if (error == nullptr) return code;
    error->code = code;
    constexpr int room = sizeof error->message;
    if (std::snprintf(error->message, room, "%s%s", subject, rest) >= room) {
        char* end = error->message + room - sizeof "...";
        // Back to the start of a UTF-8 character.
        while (end > error->message && (static_cast<unsigned char>(*end) & 0xc0U) == 0x80U) --end;
        std::memcpy(end, "...", sizeof "...");
    }
    return code;
}

mote_result code_of(Error::Kind kind) {
    switch (kind) {
    case Error::Kind::invalid: break;
    case Error::Kind::stale_handle: return MOTE_STALE_HANDLE;
    case Error::Kind::io: return MOTE_IO;
    case Error::Kind::unsupported: return MOTE_UNSUPPORTED;
    case Error::Kind::out_of_memory: return MOTE_OUT_OF_MEMORY;
    }
    return MOTE_INVALID;
}

}  // namespace

mote_result report(const Error& failure, mote_error* error) noexcept {
    return write(error, code_of(failure.kind), failure.message.c_str());
}

mote_result report_null(const char* name, mote_error* error) noexcept {
    return write(error, MOTE_NULL_POINTER, name, " must not be null");
}

mote_result report_exception(mote_error* error) noexcept {
    try {
        throw;
    } catch (const std::bad_alloc&) {
        return write(error, MOTE_OUT_OF_MEMORY, "out of memory");
    } catch (const std::length_error&) {
        return write(error, MOTE_OUT_OF_MEMORY, "a size is larger than any memory");
    } catch (const std::exception& exception) {
        return write(error, MOTE_EXCEPTION, exception.what());
    } catch (...) {
        return write(error, MOTE_EXCEPTION, "a callback threw an exception");
    }
}

}  // namespace mote::c

const char* mote_version() {
    return MOTE_VERSION;
}
