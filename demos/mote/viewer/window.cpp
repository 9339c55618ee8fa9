#include "viewer/window.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <glm/common.hpp>

#include "gl/context.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include "viewer/theme.hpp"

namespace mote::viewer {
namespace {

Error glfw_error(const std::string& what, const std::string& fallback) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    return {
        what + (cause ? std::string(" (") + cause + ")" : "") + ". \"" + fallback + "\" draws without one.",
        Error::Kind::unsupported};
}

GLFWwindow* create_window(double scale) {
    glm::ivec2 size{1360 * scale, 820 * scale};
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glm::ivec2 room{0};
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
        if (room.x > 0 && room.y > 0) size = glm::min(size, room);
    }
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    // 4.3 has compute shaders, for the GPU back end; 3.3 is enough to draw.
    for (const int major : {4, 3}) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
        if (GLFWwindow* window = glfwCreateWindow(size.x, size.y, "Mote", nullptr, nullptr)) return window;
    }
    return nullptr;
}

/// How many units of a window's size make one of the controls'. Where windows are measured in points, 1.
double monitor_scale() {
    float scale = 1;
#if GLFW_VERSION_MINOR >= 4
    if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) return scale;
#endif
#ifndef __APPLE__
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) glfwGetMonitorContentScale(monitor, &scale, nullptr);
#endif
    return scale;
}

char keystroke_for(int key, int scancode) {
    switch (key) {
    case GLFW_KEY_SPACE: return ' ';
    case GLFW_KEY_LEFT: return Keystroke::left;
    case GLFW_KEY_RIGHT: return Keystroke::right;
    case GLFW_KEY_ENTER:
    case GLFW_KEY_KP_ENTER: return Keystroke::enter;
    case GLFW_KEY_ESCAPE: return Keystroke::escape;
    default: break;
    }
    const char* name = key == GLFW_KEY_UNKNOWN ? nullptr : glfwGetKeyName(key, scancode);
    if (name && name[0] >= 'a' && name[0] <= 'z') return name[0];
    // A layout without Latin letters goes by the key's place.
    const bool latin = name && static_cast<unsigned char>(name[0]) < 0x80;
    return !latin && key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? static_cast<char>('a' + key - GLFW_KEY_A)
                                                            : '\0';
}

}  // namespace

GlLoader Window::loader() {
    return glfwGetProcAddress;
}

Result<std::unique_ptr<Window>> Window::open(std::optional<double> scale, const std::string& fallback) {
    std::unique_ptr<Window> window(new Window);
    glfwInitHint(GLFW_COCOA_CHDIR_RESOURCES, GLFW_FALSE);
    if (!glfwInit()) return glfw_error("There is no display for a window", fallback);
    window->window_ = create_window(scale.value_or(monitor_scale()));
    if (!window->window_) return glfw_error("There is no window with OpenGL 3.3", fallback);
    glfwMakeContextCurrent(window->window_);
    glfwSwapInterval(1);
    auto gl = gl::Context::load(loader(), {3, 3}, "The viewer");
    if (!gl) return gl.error();
    window->gl_ = *std::move(gl);
    window->fixed_scale_ = scale;

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigDragClickToInputText = true;
    ImGui_ImplGlfw_InitForOpenGL(window->window_, true);
    window->has_imgui_ = ImGui_ImplOpenGL3_Init("#version 330 core");
    if (!window->has_imgui_) return Error{"ImGui cannot load OpenGL", Error::Kind::unsupported};
    window->listen();
    return window;
}

Window::~Window() {
    if (has_imgui_) {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplGlfw_Shutdown();
        ImGui::DestroyContext();
    }
    glfwTerminate();
}

void Window::listen() {
    static constexpr auto self = [](GLFWwindow* window) {
        return static_cast<Window*>(glfwGetWindowUserPointer(window));
    };
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
        self(window)->typed_.push_back({key, scancode, action, modifiers, 0});
    });
    glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned letter) {
        self(window)->typed_.push_back({0, 0, 0, 0, letter});
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        if (count > 0) self(window)->input_.dropped_file = paths[0];
    });
}

void Window::pass_on_typing() {
    // Before 1.87, ImGui sees only the keys that are down at the start of a frame; since then, it spreads
    // them over frames. So that slow frames lose none and keep their order, each key that does more than type
    // a letter waits for those before it, and gets a frame of its own and two to take effect.
    if (frames_to_wait_ > 0) {
        --frames_to_wait_;
        return;
    }
    for (bool first = true; !typed_.empty(); first = false) {
        const Typed event = typed_.front();
        const bool control = (event.modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0;
        // Ctrl waits too, since ImGui drops the letters of a frame that ends with it down.
        const bool special = event.action == GLFW_PRESS && (control || event.key >= GLFW_KEY_ESCAPE);
        if (special && (!first || imgui_is_behind_)) return;
        typed_.pop_front();
        if (event.letter != 0) {
            ImGui_ImplGlfw_CharCallback(window_, event.letter);
            continue;
        }
        ImGui_ImplGlfw_KeyCallback(window_, event.key, event.scancode, event.action, event.modifiers);
        const char key = keystroke_for(event.key, event.scancode);
        const bool repeats = key == Keystroke::left || key == Keystroke::right;
        if (key != 0 && (event.action == GLFW_PRESS || (event.action == GLFW_REPEAT && repeats))) {
            input_.keystrokes.push_back({key, control, (event.modifiers & GLFW_MOD_SHIFT) != 0});
        }
        if (special && event.key < GLFW_KEY_LEFT_SHIFT) {
            frames_to_wait_ = 2;
            return;
        }
    }
}

void Window::follow_scale() {
    int units = 0;
    int pixels = 0;
    float content = 1;
    glfwGetWindowSize(window_, &units, nullptr);
    glfwGetFramebufferSize(window_, &pixels, nullptr);
    glfwGetWindowContentScale(window_, &content, nullptr);
    // Rounded, as a fractional scale makes the ratio waver during a resize.
    const float density = units > 0 && pixels > 0
                              ? std::round(8.0f * static_cast<float>(pixels) / static_cast<float>(units)) / 8
                              : std::max(scale_.y, 1.0f);
    const glm::vec2 scale{fixed_scale_.value_or(content / density), density};
    if (std::exchange(scale_, scale) == scale) return;
    apply_theme(scale.x, density);
    ImGui_ImplOpenGL3_DestroyDeviceObjects();  // The next frame makes them again, with the new font.
    glfwSetWindowSizeLimits(window_, static_cast<int>(760 * scale.x), static_cast<int>(420 * scale.x),
                            GLFW_DONT_CARE, GLFW_DONT_CARE);
}

Input Window::begin_frame(bool idle) {
    if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) || (idle && typed_.empty() && !imgui_is_behind_)) {
        glfwWaitEventsTimeout(0.1);
    } else {
        glfwPollEvents();
    }
    pass_on_typing();
    follow_scale();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
#if IMGUI_VERSION_NUM >= 18700
    imgui_is_behind_ = !ImGui::GetCurrentContext()->InputEventsQueue.empty();
#endif

    const double now = glfwGetTime();
    input_.dt = last_frame_ == 0 ? 0 : now - last_frame_;
    last_frame_ = now;
    input_.close = glfwWindowShouldClose(window_) != 0;
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    return std::exchange(input_, {});
}

void Window::end_frame() {
    ImGui::Render();
    gl_->BindFramebuffer(GL_FRAMEBUFFER, 0);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window_);
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

}  // namespace mote::viewer
