#pragma once

#include <functional>
#include <string>

#include "viewer/dialogs.hpp"
#include "viewer/document.hpp"
#include "viewer/inspector.hpp"
#include "viewer/picture.hpp"
#include "viewer/viewport.hpp"
#include "viewer/window.hpp"

namespace mote::viewer {

/// Ties the document, its playback and the panels together. viewer.cpp has the frame and the commands, and
/// toolbar.cpp the controls that give them.
class Viewer {
public:
    Viewer(Window& window, program::Stage stage, Document document, Playback playback);

    /// Runs one frame; false once the user has quit.
    bool frame();

    const Document& document() const { return document_; }

private:
    using Then = std::function<void()>;

    void handle_key(const Keystroke& stroke);
    void follow_document();
    void draw_picture(const Area& view);
    /// Shows a failure until the effect next changes.
    void note(const Result<>& result);

    /// Goes ahead at once, or after asking what is to become of unsaved edits.
    void leave_document(const Then& then);
    void show(Result<Document> document);
    void open(const std::string& argument);
    void browse();
    void save(const Then& then = [] {});
    void save_as(const Then& then = [] {});
    void save_to(const std::filesystem::path& path, const Then& then);
    void configure(const program::WorldArguments& arguments);
    void quit();

    void draw_toolbar(const Area& area);
    void draw_effect_menu();
    void draw_seed();
    void draw_notices(const Area& view);
    void draw_divider(const Area& inspector);

    Window& window_;
    Picture picture_;
    Document document_;
    Playback playback_;
    std::optional<program::Shot> shot_;  ///< Empty when the effect is to be framed anew.
    Inspector inspector_;
    Timeline timeline_;
    Statistics statistics_;
    Dialogs dialogs_;

    std::string seed_text_;
    std::string failure_;
    float inspector_width_ = 28;  ///< In ems.
    double since_poll_ = 0;
    bool show_panels_ = true;
    bool show_guides_ = false;
    bool running_ = true;
};

}  // namespace mote::viewer
