#pragma once

#include <map>
#include <stdexcept>
#include <string>

#include <mote/editing.hpp>

#include "support/must.hpp"

namespace mote {

/// Empty for success.
template <class T>
std::string message(const Result<T>& result) {
    return result ? "" : result.error().message;
}

/// Without loading its assets.
inline EffectSpec read(std::string_view text) {
    return must(parse_spec(text));
}

inline LoadOptions serving(std::map<std::string, std::string> files) {
    return {[files = std::move(files)](const std::string& path) -> Result<std::string> {
        if (!files.contains(path)) return Error{"not in the archive", Error::Kind::io};
        return files.at(path);
    }};
}

/// An uncompressed TGA file of BGRA pixels, in rows from the bottom.
inline std::string tga(unsigned width, unsigned height, const std::string& pixels) {
    std::string file(18, '\0');
    file[2] = 2;
    for (unsigned byte = 0; byte < 2; ++byte) {
        file[12 + byte] = static_cast<char>(width >> (8 * byte));
        file[14 + byte] = static_cast<char>(height >> (8 * byte));
    }
    file[16] = 32;
    return file + pixels;
}

}  // namespace mote
