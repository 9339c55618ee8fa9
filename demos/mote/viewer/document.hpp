#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <mote/editing.hpp>

namespace mote::viewer {

/// An effect that is being edited, with its history and its file. It knows nothing of windows.
class Document {
public:
    /// A file, or a built-in effect.
    static Result<Document> open(const std::string& argument);
    /// One small emitter to start from.
    static Document blank();

    const std::string& name() const { return name_; }
    /// Empty until an effect that has no file is saved.
    const std::filesystem::path& path() const { return path_; }

    /// What the editor changes. It may hold mistakes, and values that do nothing at present.
    EffectSpec& draft() { return draft_; }
    /// Checks the draft and updates the effect. All changes until the next commit are one step of undo.
    void apply();
    void commit();

    /// The last draft that had no mistake.
    const Effect& effect() const { return effect_; }
    const std::vector<Mistake>& mistakes() const { return mistakes_; }
    bool has_unsaved_edits() const { return unsaved_; }

    bool can_undo() const { return !undo_.empty() || draft_ != committed_; }
    bool can_redo() const { return !redo_.empty(); }
    void undo() { step_history(undo_, redo_); }
    void redo() { step_history(redo_, undo_); }

    /// Looks at the file and its assets. A change counts once two calls have seen it, as an editor may be
    /// halfway through writing.
    void poll();
    /// Why the file, as it now is, cannot be loaded; or empty.
    const std::string& file_error() const { return file_error_; }
    /// The file and the draft have both changed. Both are kept until resolve_conflict.
    bool in_conflict() const { return newer_.has_value(); }
    void resolve_conflict(bool keep_edits);

    /// Whether saving there would replace something that this document has not loaded.
    bool would_overwrite(const std::filesystem::path& path) const;
    Result<> save(const std::filesystem::path& path);
    /// For when there is no chance to ask: writes the edits to a new file, and returns its path.
    Result<std::filesystem::path> rescue() const;

private:
    /// A file's text and what it means.
    struct Version {
        std::string text;
        EffectSpec spec;
    };

    Document(std::string name, std::filesystem::path path, std::string text, const EffectSpec& spec,
             Effect effect);
    static Result<Document> from_text(std::string name, std::filesystem::path path, std::string text);

    void step_history(std::vector<EffectSpec>& from, std::vector<EffectSpec>& to);
    void handle_file_change(const std::string& text);
    void load(Version version);
    std::vector<std::filesystem::file_time_type> asset_times() const;
    /// With its asset paths made right for a file at `path`.
    EffectSpec with_rebased_assets(EffectSpec spec, const std::filesystem::path& path) const;

    std::string name_;
    std::filesystem::path path_;
    Version saved_;
    std::optional<Version> newer_;
    std::string file_error_;
    std::string last_polled_;   ///< The file's text at the last poll.
    std::string last_handled_;  ///< The last text that was acted on.
    std::vector<std::filesystem::file_time_type> asset_times_;
    bool stale_assets_ = false;

    EffectSpec draft_;
    EffectSpec committed_;
    std::vector<EffectSpec> undo_;
    std::vector<EffectSpec> redo_;
    Effect effect_;
    std::vector<Mistake> mistakes_;
    bool unsaved_ = false;
};

}  // namespace mote::viewer
