#include "viewer/document.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <mote/fields.hpp>

#include "effect_argument.hpp"
#include "output.hpp"
#include "viewer/files.hpp"

namespace mote::viewer {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_undo_steps = 1000;

constexpr std::string_view blank_text = R"(format = 1

[[emitter]]
name = "particles"
rate = 100
direction = { spread = 20 }
lifetime = [1, 2]
speed = [1, 2]
color_over_life = [[0, "#ffffff"], [1, "#ffffff00"]]
)";

template <class Spec, class Visit>
void for_each_asset(Spec& spec, const Visit& visit) {
    for (auto& emitter : spec.emitters) {
        visit(emitter.texture);
        visit(emitter.mesh);
        visit(emitter.shape.mesh);
    }
}

EffectSpec without_data(EffectSpec spec) {
    for_each_asset(spec, [](auto& asset) { asset.data = nullptr; });
    return spec;
}

EffectSpec without_inactive_fields(EffectSpec spec) {
    fields::reset_inactive(fields::describe(spec));
    return spec;
}

fs::path folder_of(const fs::path& path) {
    std::error_code ignored;
    return fs::absolute(path.empty() ? "unsaved" : path, ignored).parent_path();
}

}  // namespace

Document::Document(std::string name, fs::path path, std::string text, const EffectSpec& spec, Effect effect)
    : name_(std::move(name)),
      path_(std::move(path)),
      saved_{text, without_data(spec)},
      last_polled_(text),
      last_handled_(std::move(text)),
      draft_(saved_.spec),
      committed_(saved_.spec),
      effect_(std::move(effect)) {
    asset_times_ = asset_times();
}

Result<Document> Document::from_text(std::string name, fs::path path, std::string text) {
    const std::string where = path.empty() ? name : to_utf8(path);
    if (const Result<Effect> effect = parse_effect(text, where))
        return Document(std::move(name), std::move(path), std::move(text), effect->spec(), *effect);

    // If only its images or meshes are at fault, it opens so that their paths can be mended, and plays
    // without them.
    const Result<EffectSpec> spec = parse_spec(text, where);
    if (!spec) return parse_effect(text, where).error();
    EffectSpec stand_in = *spec;
    const std::vector<Mistake> mistakes = check_effect(stand_in, where).mistakes;
    for (std::size_t index = 0; index < stand_in.emitters.size(); ++index) {
        Emitter& emitter = stand_in.emitters[index];
        const auto is_wrong = [&](std::string_view key) {
            return std::ranges::any_of(mistakes, [&](const Mistake& mistake) {
                return mistake.is_within(fmt::format("emitter[{}].{}", index, key));
            });
        };
        if (is_wrong("texture"))
            emitter.texture = {.data = std::make_shared<Image>(Image{1, 1, {255, 255, 255, 255}})};
        if (is_wrong("mesh")) emitter.mesh = {"cube"};
        if (is_wrong("shape")) emitter.shape = {};
    }
    const Result<Effect> playable = check_effect(std::move(stand_in), where).effect;
    if (!playable) return playable.error();
    Document document(std::move(name), std::move(path), std::move(text), *spec, *playable);
    document.stale_assets_ = true;
    document.mistakes_ = mistakes;
    return document;
}

Result<Document> Document::open(const std::string& argument) {
    if (!program::names_a_file(argument))
        return from_text(argument, {}, std::string(*program::built_in_text(argument)));
    const fs::path path = from_utf8(argument);
    Result<std::string> text = read_effect_text(path);
    if (text) return from_text(to_utf8(path.filename()), path, *std::move(text));
    const Result<Effect> explained = program::open_effect(argument);
    return explained ? text.error() : explained.error();
}

Document Document::blank() {
    return *from_text("untitled", {}, std::string(blank_text));
}

void Document::apply() {
    EffectSpec spec = without_inactive_fields(draft_);
    unsaved_ = spec != saved_.spec;
    if (!stale_assets_) {  // Dragging a slider must not decode the textures again.
        for_each_asset(spec, [&]<class T>(Asset<T>& asset) {
            for_each_asset(effect_.spec(), fields::Overloaded{[&](const Asset<T>& loaded) {
                                                                  if (loaded.name == asset.name)
                                                                      asset.data = loaded.data;
                                                              },
                                                              [](const auto&) {}});
        });
    }
    asset_times_ = asset_times();
    CheckedEffect checked = check_effect(std::move(spec), to_utf8(path_));
    mistakes_ = std::move(checked.mistakes);
    if (!checked.effect) {
        if (mistakes_.empty()) mistakes_.push_back({.message = checked.effect.error().message});
        return;
    }
    stale_assets_ = false;
    if (checked.effect->spec() != effect_.spec()) effect_ = *std::move(checked.effect);
}

void Document::commit() {
    if (draft_ == committed_) return;
    if (undo_.size() == most_undo_steps) undo_.erase(undo_.begin());
    undo_.push_back(std::exchange(committed_, draft_));
    redo_.clear();
}

void Document::step_history(std::vector<EffectSpec>& from, std::vector<EffectSpec>& to) {
    commit();
    if (from.empty()) return;
    to.push_back(std::exchange(draft_, std::move(from.back())));
    from.pop_back();
    committed_ = draft_;
    apply();
}

std::vector<fs::file_time_type> Document::asset_times() const {
    std::vector<fs::file_time_type> times;
    for_each_asset(draft_, [&](const auto& asset) {
        const fs::path file = asset_file(asset, to_utf8(path_));
        if (std::error_code missing; !file.empty()) times.push_back(fs::last_write_time(file, missing));
    });
    return times;
}

void Document::poll() {
    if (asset_times() != asset_times_) {
        stale_assets_ = true;
        apply();
    }
    if (path_.empty()) return;
    const Result<std::string> read = read_effect_text(path_);
    // No effect starts with a zero byte, so a failure cannot be taken for a text.
    const std::string text = read ? *read : '\0' + read.error().message;
    if (std::exchange(last_polled_, text) != text || std::exchange(last_handled_, text) == text) return;
    if (read) return handle_file_change(text);
    file_error_ = fmt::format("{}: {}", to_utf8(path_), read.error().message);
}

void Document::handle_file_change(const std::string& text) {
    Result<EffectSpec> spec = parse_spec(text, to_utf8(path_));
    file_error_ = spec ? "" : spec.error().message;
    if (!spec) return;
    Version version{text, *std::move(spec)};
    newer_.reset();
    if (version.spec == saved_.spec) {
        saved_ = std::move(version);
    } else if (unsaved_ && version.spec != without_inactive_fields(draft_)) {
        newer_ = std::move(version);
    } else {
        load(std::move(version));
    }
}

void Document::load(Version version) {
    commit();
    saved_ = std::move(version);
    draft_ = saved_.spec;
    commit();
    apply();
}

void Document::resolve_conflict(bool keep_edits) {
    Version version = *std::exchange(newer_, std::nullopt);
    if (!keep_edits) return load(std::move(version));
    saved_ = std::move(version);
    apply();
}

bool Document::would_overwrite(const fs::path& path) const {
    std::error_code ignored;
    if (!fs::exists(path, ignored)) return false;
    if (!fs::equivalent(path, path_, ignored)) return true;
    const Result<std::string> text = read_effect_text(path);
    return !text || *text != saved_.text;
}

EffectSpec Document::with_rebased_assets(EffectSpec spec, const fs::path& path) const {
    if (folder_of(path) == folder_of(path_)) return spec;
    for_each_asset(spec, [&](auto& asset) {
        const fs::path file = asset_file(asset, to_utf8(folder_of(path_) / "effect"));
        if (file.empty() || from_utf8(asset.name).is_absolute()) return;
        std::error_code ignored;
        asset.name = to_utf8(fs::proximate(file, folder_of(path), ignored));
    });
    return spec;
}

Result<> Document::save(const fs::path& path) {
    EffectSpec spec = with_rebased_assets(without_inactive_fields(draft_), path);
    const Result<std::string> text = rewrite_effect(saved_.text, spec);
    if (!text) return text.error();
    if (Result<> written = program::write_file(path, *text); !written) return written;

    commit();
    for (auto* history : {&undo_, &redo_}) {
        for (EffectSpec& step : *history) step = with_rebased_assets(std::move(step), path);
    }
    draft_ = committed_ = with_rebased_assets(std::move(draft_), path);
    name_ = to_utf8(path.filename());
    path_ = path;
    saved_ = {*text, std::move(spec)};
    last_polled_ = last_handled_ = *text;
    newer_.reset();
    file_error_.clear();
    apply();
    return {};
}

Result<fs::path> Document::rescue() const {
    // Unchecked, as a file with a mistake is better than lost work.
    const Result<std::string> text = rewrite_effect_unchecked(saved_.text, without_inactive_fields(draft_));
    if (!text) return text.error();
    const std::string stem = to_utf8(from_utf8(name_).stem());
    for (int copy = 1;; ++copy) {
        const fs::path path = path_.parent_path() / from_utf8(fmt::format("{}.unsaved-{}.toml", stem, copy));
        if (std::error_code ignored; fs::exists(path, ignored)) continue;
        if (const Result<> written = program::write_file(path, *text); !written) return written.error();
        return path;
    }
}

}  // namespace mote::viewer
