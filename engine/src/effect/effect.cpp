#include <mote/editing.hpp>
#include <mote/effect.hpp>

#include "effect/access.hpp"
#include "effect/assets.hpp"
#include "effect/check.hpp"
#include "effect/files.hpp"
#include "effect/reader.hpp"
#include "effect/splice.hpp"
#include "effect/unicode.hpp"
#include "guarded.hpp"

namespace mote {
namespace {

/// Names are compared and hashed as bytes, so each must have one spelling.
EffectSpec with_composed_names(EffectSpec spec) {
    const auto visit = [](auto& again, const fields::Object& object) -> void {
        for (const fields::Field& field : object.record->fields) {
            if (field.is_absent(object)) continue;
            std::visit(fields::Overloaded{[](std::string* text) { *text = composed(*text); },
                                          [](fields::Names* names) {
                                              for (std::string& name : *names) name = composed(name);
                                          },
                                          [&](const fields::Object& inner) { again(again, inner); },
                                          [&](const fields::List& list) {
                                              for (std::size_t index = 0; index < list.size(); ++index)
                                                  again(again, list[index]);
                                          },
                                          [](const auto&) {}},
                       field.of(object));
        }
    };
    visit(visit, fields::describe(spec));
    return spec;
}

Result<TomlValue> prepare_to_write(const EffectSpec& given) {
    const EffectSpec spec = with_composed_names(given);
    Mistakes mistakes = find_mistakes(spec);
    const Path root;
    for (std::size_t i = 0; i < spec.emitters.size(); ++i) {
        const Emitter& emitter = spec.emitters[i];
        const auto nameless = [](const auto& asset) { return asset.data && asset.name.empty(); };
        if (nameless(emitter.texture) || nameless(emitter.mesh) || nameless(emitter.shape.mesh)) {
            mistakes.push_back(
                {(root / "emitter")[i].text(), "a file cannot refer to an image or mesh that has no name"});
        }
    }
    if (!mistakes.empty()) return to_error(mistakes);
    return to_toml(fields::describe(spec));
}

/// Reads the text back and compares it, since it will replace the user's file.
Result<std::string> verified(std::string text, const TomlValue& meaning) {
    const Result<EffectSpec> read = read_spec(text, "the written effect");
    if (!read) return read.error();
    if (to_toml(fields::describe(*read)) != meaning)
        return Error{"the written effect does not read back the same"};
    return text;
}

Result<std::string> rewrite(std::string_view text, const TomlValue& after) {
    const Result<EffectSpec> before = read_spec(text, "the original effect");
    if (!before) return before.error();
    return splice(text, to_toml(fields::describe(*before)), after);
}

}  // namespace

CheckedEffect check_effect(EffectSpec spec, const std::string& path, const LoadOptions& options) {
    Mistakes reported;
    Result<Effect> effect = guarded([&]() -> Result<Effect> {
        spec = with_composed_names(std::move(spec));
        Mistakes mistakes = find_mistakes(spec);
        load_assets(spec, path, options, mistakes);
        if (mistakes.empty()) return EffectAccess::adopt(std::move(spec));
        Error error = to_error(mistakes);
        reported = std::move(mistakes);
        return error;
    });
    return {std::move(effect), std::move(reported)};
}

Result<Effect> make_effect(EffectSpec spec, const LoadOptions& options) {
    return check_effect(std::move(spec), {}, options).effect;
}

Result<EffectSpec> parse_spec(std::string_view text, const std::string& path) {
    return guarded([&] { return read_spec(text, path); });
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

Result<std::string> write_effect(const EffectSpec& spec) {
    return guarded([&]() -> Result<std::string> {
        const Result<TomlValue> written = prepare_to_write(spec);
        if (!written) return written.error();
        return verified(written->section(wording::join("format = ", fields::format_version), {}), *written);
    });
}

Result<std::string> rewrite_effect(std::string_view text, const EffectSpec& spec) {
    return guarded([&]() -> Result<std::string> {
        const Result<TomlValue> after = prepare_to_write(spec);
        if (!after) return after.error();
        Result<std::string> edited = rewrite(text, *after);
        return edited ? verified(*std::move(edited), *after) : edited;
    });
}

Result<std::string> rewrite_effect_unchecked(std::string_view text, const EffectSpec& spec) {
    return guarded([&] { return rewrite(text, to_toml(fields::describe(spec))); });
}

}  // namespace mote
