#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "viewer/window.hpp"

namespace mote::viewer {

/// The one question that is in front of the user, if any. Escape cancels it.
class Dialogs {
public:
    struct Answer {
        std::string text;  ///< Its first letter is its key.
        std::function<void()> act;
    };
    using UsePath = std::function<void(const std::filesystem::path&)>;

    /// Enter gives the first answer, so it must be harmless. One to cancel is added.
    void ask(std::string title, std::string detail, std::vector<Answer> answers);
    void tell(std::string title, std::string detail) { ask(std::move(title), std::move(detail), {}); }
    /// Lets the user browse for an effect file, or type its path.
    void ask_path(std::string title, std::string verb, const std::filesystem::path& suggestion, UsePath use);

    bool is_open() const { return dialog_.has_value(); }
    void draw(std::span<const Keystroke> keystrokes);

private:
    struct Dialog {
        std::string title;
        std::string detail;  ///< For a path, the verb on the button.
        std::vector<Answer> answers;
        UsePath use_path;
        std::filesystem::path folder;
        std::string name;
        std::vector<std::string> listing;  ///< A folder's name ends with a slash.
        bool fresh = true;
    };

    /// Each returns what to do once the dialog has gone, if the user has decided.
    std::function<void()> draw_question(std::span<const Keystroke> keystrokes) const;
    std::function<void()> draw_browser();
    void enter(const std::filesystem::path& folder);

    std::optional<Dialog> dialog_;
};

}  // namespace mote::viewer
