#include <algorithm>
#include <cstring>

#include "c/objects.hpp"

using namespace mote;
using namespace mote::c;

namespace {

Result<std::string> read_from(const mote_files& files, const std::string& path) {
    const void* data = nullptr;
    std::size_t size = 0;
    if (!files.read(files.user, path.c_str(), &data, &size)) {
        return Error{"the host has no file \"" + path + "\"", Error::Kind::io};
    }
    const auto release = [&](const void* /*files*/) {
        if (files.release != nullptr) files.release(files.user, data, size);
    };
    const std::unique_ptr<const void, decltype(release)> borrowed(&files, release);
    if (data == nullptr && size != 0)
        return Error{"the host gave null for \"" + path + "\"", Error::Kind::io};
    return size == 0 ? std::string() : std::string(static_cast<const char*>(data), size);
}

/// Calls `load` with the options that `files` stands for.
template <class Load>
mote_result load_with(const mote_files* files, Needed source, mote_effect** effect, mote_error* error,
                      Load load) {
    if (files != nullptr && files->read == nullptr) return report_null("files->read", error);
    return call(error, {source, {effect, "effect"}}, [&] {
        LoadOptions options;
        if (files != nullptr)
            options.read_file = [files](const std::string& path) { return read_from(*files, path); };
        return hand_over(load(options), effect);
    });
}

}  // namespace

mote_result mote_effect_load(const char* path, const mote_files* files, mote_effect** effect,
                             mote_error* error) {
    return load_with(files, {path, "path"}, effect, error, [&](const LoadOptions& options) {
        // As char, Windows would read the path in its local code page.
        return load_effect(std::u8string(path, path + std::strlen(path)), options);
    });
}

mote_result mote_effect_parse(const char* text, size_t size, const char* path, const mote_files* files,
                              mote_effect** effect, mote_error* error) {
    return load_with(files, {text, "text"}, effect, error, [&](const LoadOptions& options) {
        return parse_effect({text, size}, path != nullptr ? path : "effect.toml", options);
    });
}

void mote_effect_destroy(mote_effect* effect) {
    delete effect;
}

mote_result mote_effect_find_emitter(const mote_effect* effect, const char* name, uint32_t* emitter,
                                     mote_error* error) {
    return call(error, {{effect, "effect"}, {name, "name"}, {emitter, "emitter"}}, [&]() -> Result<> {
        const std::vector<Emitter>& emitters = effect->effect.spec().emitters;
        const auto found = std::ranges::find(emitters, name, &Emitter::name);
        if (found == emitters.end())
            return Error{"the effect has no emitter named \"" + std::string(name) + "\""};
        *emitter = static_cast<std::uint32_t>(found - emitters.begin());
        return {};
    });
}

uintptr_t mote_effect_id(const mote_effect* effect) {
    return effect != nullptr ? reinterpret_cast<std::uintptr_t>(&effect->effect.spec()) : 0;
}
