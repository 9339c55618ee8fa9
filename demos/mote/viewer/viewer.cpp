#include "viewer/viewer.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include "viewer/files.hpp"
#include "viewer/guides.hpp"

namespace mote::viewer {
namespace {

constexpr double poll_interval = 0.1;

}  // namespace

Viewer::Viewer(Window& window, program::Stage stage, Document document, Playback playback)
    : window_(window),
      picture_(window.gl(), std::move(stage)),
      document_(std::move(document)),
      playback_(std::move(playback)) {
    if (const std::optional<Seed> seed = playback_.arguments().seed) seed_text_ = std::to_string(seed->key());
}

bool Viewer::frame() {
    const Input input = window_.begin_frame(playback_.paused && !ImGui::IsAnyMouseDown());
    // The key that opens a dialog must not answer it too.
    const bool was_asking = dialogs_.is_open();
    // What is being typed counts as an edit before the document is saved or left.
    const auto settles = [](Keystroke stroke) {
        return stroke.control && std::string_view("snoq").find(stroke.key) != std::string_view::npos;
    };
    if (!was_asking &&
        (input.close || input.dropped_file || std::ranges::any_of(input.keystrokes, settles))) {
        ImGui::SetWindowFocus(nullptr);
    }
    since_poll_ += input.dt;
    if (since_poll_ >= poll_interval) {
        since_poll_ = 0;
        document_.poll();
    }

    const glm::vec2 screen = glm::max(to_glm(ImGui::GetIO().DisplaySize), glm::vec2{16});
    const glm::vec2 taken{std::min(em(inspector_width_), 0.6f * screen.x),
                          std::min(ImGui::GetFrameHeight() + em(1.2f), 0.5f * screen.y)};
    const glm::vec2 panels = show_panels_ ? glm::round(taken) : glm::vec2{0};
    const Area view{{0, panels.y}, screen - panels};
    if (!shot_) shot_ = program::frame_effect(document_.effect(), view.size.x / view.size.y);

    handle_mouse(view, shot_->camera, playback_, show_panels_);
    if (show_panels_) {
        const Area side{{view.size.x, panels.y}, {panels.x, view.size.y}};
        inspector_.draw(side, document_, shot_->camera);
        draw_divider(side);
        statistics_.draw(view, playback_);
        timeline_.draw(view, playback_, show_guides_);
        draw_toolbar({{0, 0}, {screen.x, panels.y}});
    }
    draw_notices(view);
    if (input.close) quit();
    if (input.dropped_file && !was_asking) open(*input.dropped_file);
    for (const Keystroke& stroke : input.keystrokes) {
        if (!dialogs_.is_open()) handle_key(stroke);
    }
    dialogs_.draw(was_asking ? std::span(input.keystrokes) : std::span<const Keystroke>{});

    follow_document();
    note(playback_.update(show_panels_ && timeline_.held() ? 0 : input.dt));
    draw_picture(view);
    if (!playback_.paused) statistics_.add(input.dt, playback_, picture_.statistics());
    window_.end_frame();
    window_.set_title(
        fmt::format("{}{} - Mote", document_.name(), document_.has_unsaved_edits() ? " *" : ""));
    return running_;
}

void Viewer::handle_key(const Keystroke& stroke) {
    // A box of text has its own use for most keys, and its own undo.
    const bool typing = ImGui::GetIO().WantTextInput;
    if (stroke.control) {
        switch (stroke.key) {
        case 's': return stroke.shift ? save_as() : save();
        case 'o': return browse();
        case 'n': return leave_document([this] { show(Document::blank()); });
        case 'q': return quit();
        case 'f': show_panels_ = true; return inspector_.find();
        case 'z': return typing ? void() : stroke.shift ? document_.redo() : document_.undo();
        case 'y': return typing ? void() : document_.redo();
        default: return;
        }
    }
    switch (typing ? '\0' : stroke.key) {
    case ' ': playback_.paused = !playback_.paused; break;
    case Keystroke::left: playback_.step(-1); break;
    case Keystroke::right: playback_.step(1); break;
    case 'r': playback_.seek(0); break;
    case 'g': show_guides_ = !show_guides_; break;
    case 'h': show_panels_ = !show_panels_; break;
    case 'f':
        shot_.reset();
        playback_.move_to(playback_.effect().spec().scene.orbit);
        break;
    default: break;
    }
}

void Viewer::follow_document() {
    const bool editing = ImGui::IsAnyItemActive();
    if (!editing) document_.commit();
    if (document_.effect() != playback_.effect()) {
        const Scene& before = playback_.effect().spec().scene;
        const Scene& after = document_.effect().spec().scene;
        if (after.camera && (after.camera != before.camera || after.target != before.target)) shot_.reset();
        if (shot_) shot_->camera.field_of_view = after.field_of_view;
        failure_.clear();
        note(playback_.replace(document_.effect()));
    }
    playback_.show_edits(editing);
}

void Viewer::draw_picture(const Area& view) {
    if (!shot_) shot_ = program::frame_effect(document_.effect(), view.size.x / view.size.y);
    // The view holds the window's bottom left corner, which is where OpenGL's pictures start.
    const glm::ivec2 pixels = glm::ceil(view.size * to_glm(ImGui::GetIO().DisplayFramebufferScale));
    note(picture_.draw(playback_, playback_.take_change(), *shot_, glm::max(pixels, 1)));

    const std::vector<Emitter>& emitters = playback_.effect().spec().emitters;
    if (!show_guides_ || inspector_.emitter() >= emitters.size()) return;
    const Transform placed = playback_.transform(playback_.time());
    glm::mat4 model = glm::mat4_cast(placed.rotation);
    model[3] = {placed.position, 1};
    const program::OrbitCamera& camera = shot_->camera;
    draw_guides(view, camera.projection(view.size.x / view.size.y) * camera.view() * model,
                emitters[inspector_.emitter()]);
}

void Viewer::note(const Result<>& result) {
    if (!result) failure_ = result.error().message;
}

void Viewer::leave_document(const Then& then) {
    if (!document_.has_unsaved_edits()) return then();
    dialogs_.ask(fmt::format("Save the changes to {}?", document_.name()),
                 "They are lost if you discard them.",
                 {{"Save", [this, then] { save(then); }}, {"Discard", then}});
}

void Viewer::show(Result<Document> document) {
    if (!document) return dialogs_.tell("The effect cannot be opened.", document.error().message);
    Result<Playback> playback = Playback::create(document->effect(), playback_.arguments(), Window::loader());
    if (!playback) return dialogs_.tell("The effect cannot be played.", playback.error().message);
    document_ = *std::move(document);
    playback_ = *std::move(playback);
    inspector_ = {};
    shot_.reset();
    failure_.clear();
}

void Viewer::open(const std::string& argument) {
    leave_document([this, argument] { show(Document::open(argument)); });
}

void Viewer::browse() {
    dialogs_.ask_path("Open an effect", "Open", document_.path().parent_path() / "",
                      [this](const std::filesystem::path& path) { open(to_utf8(path)); });
}

void Viewer::save(const Then& then) {
    document_.path().empty() ? save_as(then) : save_to(document_.path(), then);
}

void Viewer::save_as(const Then& then) {
    const std::filesystem::path& path = document_.path();
    dialogs_.ask_path("Save the effect as", "Save",
                      path.empty() ? from_utf8(document_.name() + ".toml") : path,
                      [this, then](const std::filesystem::path& chosen) { save_to(chosen, then); });
}

void Viewer::save_to(const std::filesystem::path& path, const Then& then) {
    const Then write = [this, path, then] {
        const Result<> saved = document_.save(path);
        saved ? then() : dialogs_.tell("The effect was not saved.", saved.error().message);
    };
    if (!document_.would_overwrite(path)) return write();
    dialogs_.ask(fmt::format("Replace {}?", to_utf8(path.filename())),
                 path == document_.path() ? "It has changed on disk, and those changes would be lost."
                                          : "A file of that name is already there.",
                 {{"Save elsewhere", [this, then] { save_as(then); }}, {"Replace", write}});
}

void Viewer::configure(const program::WorldArguments& arguments) {
    const Result<> configured = playback_.configure(arguments);
    if (!configured) dialogs_.tell("The effect cannot be played that way.", configured.error().message);
    failure_.clear();
}

void Viewer::quit() {
    leave_document([this] { running_ = false; });
}

}  // namespace mote::viewer
