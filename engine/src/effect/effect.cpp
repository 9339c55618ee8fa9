#include <mote/effect.hpp>

#include "effect/access.hpp"
#include "effect/assets.hpp"
#include "effect/check.hpp"
#include "effect/files.hpp"
#include "effect/guarded.hpp"
#include "effect/reader.hpp"

namespace mote {

Result<Effect> make_effect(EffectSpec spec, const LoadOptions& options) {
    return guarded([&]() -> Result<Effect> {
        Mistakes mistakes = find_mistakes(spec);
        load_assets(spec, {}, options, mistakes);
        if (!mistakes.empty()) return to_error(mistakes);
        return EffectAccess::adopt(std::move(spec));
    });
}

Result<Effect> parse_effect(std::string_view text, const std::string& path, const LoadOptions& options) {
    return guarded([&]() -> Result<Effect> {
        Result<EffectSpec> spec = read_spec(text, path, [&](EffectSpec& read, Mistakes& mistakes) {
            load_assets(read, path, options, mistakes);
        });
        if (!spec) return spec.error();
        return EffectAccess::adopt(*std::move(spec));
    });
}

Result<Effect> load_effect(const std::filesystem::path& path, const LoadOptions& options) {
    return guarded([&]() -> Result<Effect> {
        const std::string name = to_utf8(path);
        const Result<std::string> text = read_file(name, limits::effect_bytes, options);
        if (!text)
            return Error{wording::join(name, ": cannot read the effect: ", text.error().message),
                         text.error().kind};
        return parse_effect(*text, name, options);
    });
}

}  // namespace mote
