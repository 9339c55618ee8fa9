#include "viewer/dialogs.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <mote/limits.hpp>

#include "output.hpp"
#include "viewer/controls.hpp"
#include "viewer/files.hpp"

namespace mote::viewer {

namespace fs = std::filesystem;

void Dialogs::ask(std::string title, std::string detail, std::vector<Answer> answers) {
    answers.push_back({answers.empty() ? "OK" : "Cancel", [] {}});
    dialog_ = {std::move(title), std::move(detail), std::move(answers)};
}

void Dialogs::ask_path(std::string title, std::string verb, const fs::path& suggestion, UsePath use) {
    dialog_ = {.title = std::move(title),
               .detail = std::move(verb),
               .use_path = std::move(use),
               .name = to_utf8(suggestion.filename())};
    enter(suggestion.parent_path() / ".");
}

void Dialogs::enter(const fs::path& folder) {
    std::error_code error;
    const fs::path whole = fs::canonical(folder, error);
    dialog_->folder = error ? fs::current_path(error) : whole;
    dialog_->fresh = true;
    std::vector<std::string>& names = dialog_->listing = {"../"};
    for (fs::directory_iterator file(dialog_->folder, error), end; file != end; file.increment(error)) {
        const std::string name = to_utf8(file->path().filename());
        const bool is_folder = file->is_directory(error);
        if (!name.starts_with('.') && (is_folder || program::has_extension(file->path(), ".toml")))
            names.push_back(name + (is_folder ? "/" : ""));
    }
    std::sort(names.begin() + 1, names.end(), [](const std::string& a, const std::string& b) {
        return a.ends_with('/') != b.ends_with('/') ? a.ends_with('/') : a < b;
    });
}

std::function<void()> Dialogs::draw_question(std::span<const Keystroke> keystrokes) const {
    constexpr std::size_t most_shown = 1500;
    paragraph(std::string_view(dialog_->detail).substr(0, most_shown), theme::dim);
    ImGui::Dummy({0, em(0.5f)});
    std::function<void()> chosen;
    for (const Answer& answer : dialog_->answers) {
        const bool first = &answer == &dialog_->answers.front();
        if (!first) ImGui::SameLine();
        if (first ? primary_button(answer.text.c_str()) : chip(answer.text, false)) chosen = answer.act;
        const ImVec2 letter =
            to_imgui(last_area().corner + glm::vec2(em(0.6f), ImGui::GetStyle().FramePadding.y + em(0.95f)));
        const float width = ImGui::CalcTextSize(answer.text.substr(0, 1).c_str()).x;
        ImGui::GetWindowDrawList()->AddLine(letter, {letter.x + width, letter.y},
                                            first ? theme::inset : theme::dim);
        for (const Keystroke& stroke : keystrokes) {
            if (first && stroke.key == Keystroke::enter) chosen = answer.act;
            if (!stroke.control && stroke.key == answer.text.front() - 'A' + 'a') chosen = answer.act;
        }
    }
    return chosen;
}

std::function<void()> Dialogs::draw_browser() {
    Dialog& dialog = *dialog_;
    paragraph(to_utf8(dialog.folder), theme::dim);
    std::optional<fs::path> next_folder;
    bool accepted = false;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, theme::inset);
    ImGui::BeginChild("Files", {0, std::min(em(16), ImGui::GetIO().DisplaySize.y - em(12))});
    ImGui::Spacing();
    for (const std::string& name : dialog.listing) {
        if (!entry(name, name == dialog.name)) continue;
        if (name.ends_with('/')) {
            next_folder = dialog.folder / from_utf8(name);
        } else {
            accepted = std::exchange(dialog.name, name) == name;
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();

    if (std::exchange(dialog.fresh, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    std::string& name = dialog.name;
    name.resize(limits::path_bytes);
    accepted |=
        ImGui::InputTextWithHint("##name", "A file's name or path", name.data(), name.size() + 1,
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    name.resize(std::min(name.find('\0'), name.size()));
    ImGui::Dummy({0, em(0.3f)});
    accepted |= primary_button(dialog.detail.c_str());
    ImGui::SameLine();
    if (chip("Cancel", false)) return [] {};

    const char* home = name.starts_with("~/") ? std::getenv("HOME") : nullptr;
    fs::path path = dialog.folder / from_utf8(home ? home + name.substr(1) : name);
    std::error_code ignored;
    if (accepted && fs::is_directory(path, ignored)) {
        name.clear();
        next_folder = path;
    }
    if (next_folder) enter(*next_folder);
    if (next_folder || !accepted) return {};
    if (!path.has_extension() && !fs::exists(path, ignored)) path += ".toml";
    return [use = dialog.use_path, path] { use(path); };
}

void Dialogs::draw(std::span<const Keystroke> keystrokes) {
    if (!dialog_) return;
    const glm::vec2 screen = to_glm(ImGui::GetIO().DisplaySize);
    if (!ImGui::IsPopupOpen("Dialog")) ImGui::OpenPopup("Dialog");
    ImGui::SetNextWindowPos(to_imgui(screen * glm::vec2(0.5f, 0.45f)), ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize({std::min(em(32), screen.x), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(1.3f), em(1.1f)});
    const bool shown =
        ImGui::BeginPopupModal("Dialog", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    if (!shown) return;

    paragraph(dialog_->title);
    ImGui::Spacing();
    std::function<void()> chosen = dialog_->use_path ? draw_browser() : draw_question(keystrokes);
    if (std::ranges::count(keystrokes, Keystroke::escape, &Keystroke::key) != 0) chosen = [] {};
    if (chosen) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    if (!chosen) return;
    dialog_.reset();
    chosen();
}

}  // namespace mote::viewer
