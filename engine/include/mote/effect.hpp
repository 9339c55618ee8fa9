#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <mote/effect_spec.hpp>
#include <mote/result.hpp>

#include <mote/detail/begin.h>

namespace mote {

/// Returns the bytes of a file. `path` is UTF-8.
using ReadFile = std::function<Result<std::string>(const std::string& path)>;

struct LoadOptions {
    /// Serves every effect, texture and mesh. When empty, they come from the file system.
    ReadFile read_file;
};

/// A checked effect. It is immutable, cheap to copy and safe to share between threads.
class Effect {
public:
    const EffectSpec& spec() const { return *spec_; }

    /// True for copies of one effect, not for two that read alike.
    bool operator==(const Effect&) const = default;

private:
    friend struct EffectAccess;
    explicit Effect(std::shared_ptr<const EffectSpec> spec) : spec_(std::move(spec)) {}

    std::shared_ptr<const EffectSpec> spec_;
};

/// Checks a description and loads the assets that it names. An error lists every mistake;
/// check_effect in <mote/editing.hpp> gives them one by one.
Result<Effect> make_effect(EffectSpec spec, const LoadOptions& options = {});

/// Reads an effect from TOML in memory. `path` names it in messages, and assets are found beside it.
Result<Effect> parse_effect(std::string_view text, const std::string& path = "effect.toml",
                            const LoadOptions& options = {});

/// Reads an effect file. An error gives the first syntax error, or else every mistake of meaning, as
/// `file:line:column: message`.
Result<Effect> load_effect(const std::filesystem::path& path, const LoadOptions& options = {});

/// The text of an effect file that reads back as `spec`. Keys at their defaults are left out.
/// It fails if the spec has a mistake, or an asset with no name.
Result<std::string> write_effect(const EffectSpec& spec);

/// Changes the effect file `text` so that it reads back as `spec`. What did not change stays as it was
/// written, with its comments and in its order. It also fails if `text` has a mistake.
Result<std::string> rewrite_effect(std::string_view text, const EffectSpec& spec);

}  // namespace mote

#include <mote/detail/end.h>
