#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

#include <mote/gl_loader.hpp>
#include <mote/result.hpp>

struct GLFWwindow;

namespace mote::gl {
class Context;
}

namespace mote::viewer {

/// A key that was pressed: a lower-case letter as the keyboard's layout has it, a space, or one of these.
struct Keystroke {
    static constexpr char left = '<', right = '>', escape = '\x1b', enter = '\n';

    char key = 0;
    bool control = false;  ///< Or Command.
    bool shift = false;
};

/// What has happened since the last frame, besides what ImGui sees.
struct Input {
    double dt = 0;
    std::vector<Keystroke> keystrokes;
    std::optional<std::string> dropped_file;
    bool close = false;
};

/// The one GLFW window, with its OpenGL context and ImGui.
class Window {
public:
    /// Without a `scale` for the controls, it follows the monitor's. An error recommends `fallback`, a
    /// command that needs no window.
    static Result<std::unique_ptr<Window>> open(std::optional<double> scale, const std::string& fallback);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    static GlLoader loader();
    const gl::Context& gl() const { return *gl_; }
    GLFWwindow* handle() const { return window_; }

    /// When `idle`, it first waits a little for something to happen.
    Input begin_frame(bool idle);
    /// Draws the controls over what is in the window's framebuffer, and shows it.
    void end_frame();

    void set_title(const std::string& title);

private:
    /// A key, or with `key` at 0, a letter of text.
    struct Typed {
        int key, scancode, action, modifiers;
        unsigned letter;
    };

    Window() = default;
    void listen();
    void pass_on_typing();
    void follow_scale();

    GLFWwindow* window_ = nullptr;
    std::unique_ptr<gl::Context> gl_;
    bool has_imgui_ = false;
    std::optional<double> fixed_scale_;
    glm::vec2 scale_{0};  ///< Of the controls, and pixels to a unit of the window.
    std::string title_;
    std::deque<Typed> typed_;
    bool imgui_is_behind_ = false;  ///< It has events left over from the last frame.
    int frames_to_wait_ = 0;
    Input input_;
    double last_frame_ = 0;
};

}  // namespace mote::viewer
