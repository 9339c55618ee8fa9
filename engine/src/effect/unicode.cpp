#include "effect/unicode.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

namespace mote {
namespace {

std::string mapped(const std::string& text, int options) {
    utf8proc_uint8_t* bytes = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                     static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
    if (size == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
    return size < 0 ? text : std::string(bytes, bytes + size);
}

}  // namespace

std::string composed(const std::string& text) {
    return mapped(text, 0);
}

std::string folded(const std::string& text) {
    return mapped(text, UTF8PROC_CASEFOLD);
}

}  // namespace mote
