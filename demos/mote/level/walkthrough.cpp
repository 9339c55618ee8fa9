#include "level/walkthrough.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <mote/limits.hpp>

#include "level/overlay.hpp"
#include "level/scenery_renderer.hpp"
#include "stage/target.hpp"
#include "timing/gpu_clock.hpp"
#include "viewer/controls.hpp"
#include "viewer/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace mote::program {
namespace {

using viewer::Keystroke;
using viewer::Window;

/// Seconds. The effects slow down in a long frame, which would otherwise make the next one longer still.
constexpr double longest_step = 1.0 / 15;
constexpr double longest_move = 0.5;

/// Reads the keys that are held, by their place on the keyboard, and the mouse.
class Controls {
public:
    explicit Controls(GLFWwindow* window) : window_(window) {
        // A press that begins and ends within one slow frame still counts for that frame.
        glfwSetInputMode(window_, GLFW_STICKY_KEYS, GLFW_TRUE);
        glfwSetInputMode(window_, GLFW_STICKY_MOUSE_BUTTONS, GLFW_TRUE);
    }

    Steering read(float dt) {
        constexpr float radians_per_unit = 0.0025f, radians_per_second = 1.8f;
        const float forward = held(GLFW_KEY_W, GLFW_KEY_UP) - held(GLFW_KEY_S, GLFW_KEY_DOWN);
        return {.move = {held(GLFW_KEY_D) - held(GLFW_KEY_A), held(GLFW_KEY_E) - held(GLFW_KEY_Q), forward},
                .turn = radians_per_unit * follow_mouse() +
                        glm::vec2(radians_per_second * dt * (held(GLFW_KEY_RIGHT) - held(GLFW_KEY_LEFT)), 0),
                .run = held(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT) > 0};
    }

    void release_mouse() {
        glfwSetInputMode(window_, GLFW_CURSOR, GLFW_CURSOR_NORMAL);
        pointer_.reset();
    }

private:
    /// 1 or 0.
    float held(int key) const { return glfwGetKey(window_, key) == GLFW_PRESS ? 1 : 0; }
    float held(int key, int other) const { return std::max(held(key), held(other)); }

    /// A click captures the mouse. From then on, returns how far it has moved since the last call.
    glm::vec2 follow_mouse() {
        const bool clicked = glfwGetMouseButton(window_, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
        if (!pointer_ && !clicked) return {0, 0};
        if (!pointer_) glfwSetInputMode(window_, GLFW_CURSOR, GLFW_CURSOR_DISABLED);
        glm::dvec2 now{0};
        glfwGetCursorPos(window_, &now.x, &now.y);
        return now - std::exchange(pointer_, now).value_or(now);
    }

    GLFWwindow* window_;
    std::optional<glm::dvec2> pointer_;  ///< While the mouse is captured.
};

Result<Game> start_game(const Level& level, const WalkthroughOptions& options, double time) {
    auto world = make_world(options.world, Window::loader());
    if (!world) return world.error();
    if (auto set = world->set_quality(static_cast<float>(*options.quality)); !set) return set.error();
    return Game::start(level, *std::move(world), std::min(time, limits::step));
}

/// Its options have a resolution and a quality.
class Walkthrough {
public:
    Walkthrough(Window& window, Stage& stage, SceneryRenderer& renderer, const Level& level,
                const Scenery& scenery, Game game, const WalkthroughOptions& options)
        : window_(window),
          stage_(stage),
          renderer_(renderer),
          level_(level),
          scenery_(scenery),
          game_(std::move(game)),
          walker_(options.walker),
          options_(options) {}

    Result<> run() {
        while (running_) {
            if (auto shown = frame(); !shown) return shown;
        }
        return {};
    }

private:
    Result<> frame() {
        const viewer::Input input = window_.begin_frame(false);
        if (input.close) running_ = false;
        for (const Keystroke& stroke : input.keystrokes) obey(stroke);
        const auto dt = static_cast<float>(std::min(input.dt, longest_move));
        walker_.steer(controls_.read(dt), dt, scenery_.obstacles);

        game_.world().set_profiling(overlay_.show_profile);
        Result<> result;
        const double step_seconds =
            paused_ ? 0
                    : seconds_for([&] { result = game_.update(std::min(input.dt, longest_step), camera()); });
        if (result) result = draw_picture();
        const DrawStatistics& drawing = stage_.statistics();
        overlay_.add(
            {input.dt, step_seconds, drawing.extract_time + drawing.upload_time + drawing.draw_time});
        if (show_overlay_) overlay_.draw(game_, walker_, drawing);
        window_.end_frame();
        window_.set_title(fmt::format("Level on the {} - Mote", runs_on_gpu(game_.world()) ? "GPU" : "CPU"));
        return result;
    }

    void obey(const Keystroke& stroke) {
        if (stroke.control) {
            if (stroke.key == 'q') running_ = false;
            return;
        }
        switch (stroke.key) {
        case Keystroke::escape: controls_.release_mouse(); break;
        case ' ': paused_ = !paused_; break;
        case 'f': walker_.flying = !walker_.flying; break;
        case 'h': show_overlay_ = !show_overlay_; break;
        case 'z': game_.sleep_unseen = !game_.sleep_unseen; break;
        case 'p': overlay_.show_profile = !overlay_.show_profile; break;
        case 'b': switch_backend(); break;
        default: break;
        }
    }

    /// The other back end takes over at the same time. If it cannot, the game goes on as it was.
    void switch_backend() {
        WalkthroughOptions other = options_;
        other.world.backend = runs_on_gpu(game_.world()) ? BackendKind::cpu : BackendKind::gpu;
        auto game = start_game(level_, other, game_.time());
        overlay_.notice = game ? "" : game.error().message;
        if (!game) return;
        game->sleep_unseen = game_.sleep_unseen;
        game_ = *std::move(game);
    }

    Camera camera() const {
        const glm::vec2 size = glm::max(viewer::to_glm(ImGui::GetIO().DisplaySize), 1.0f);
        return walker_.camera(size.x / size.y);
    }

    Result<> draw_picture() {
        const ImGuiIO& io = ImGui::GetIO();
        const glm::vec2 pixels = glm::max(
            glm::round(viewer::to_glm(io.DisplaySize) * viewer::to_glm(io.DisplayFramebufferScale)), 1.0f);
        const glm::ivec2 screen = pixels, size = glm::ceil(pixels * static_cast<float>(*options_.resolution));
        Composition composition = renderer_.compose(camera(), game_.time());
        composition.multisample = !software_;
        if (auto bound = picture_.bind({size, GL_RGBA8}); !bound) return bound;
        Result<> drawn = stage_.draw(game_.world(), composition, {size, picture_.framebuffer()});

        const gl::Context& gl = window_.gl();
        gl.BindFramebuffer(GL_READ_FRAMEBUFFER, picture_.framebuffer());
        gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        gl.BlitFramebuffer(0, 0, size.x, size.y, 0, 0, screen.x, screen.y, GL_COLOR_BUFFER_BIT, GL_LINEAR);
        return drawn;
    }

    Window& window_;
    Stage& stage_;
    SceneryRenderer& renderer_;
    const Level& level_;
    const Scenery& scenery_;
    Game game_;
    Walker walker_;
    WalkthroughOptions options_;
    bool software_ = is_software(window_.gl());
    Controls controls_{window_.handle()};
    Target picture_{window_.gl()};
    Overlay overlay_;
    bool running_ = true;
    bool paused_ = false;
    bool show_overlay_ = true;
};

}  // namespace

Result<> walk_through(const Level& level, WalkthroughOptions options) {
    const auto window = Window::open(options.scale, "mote level -o FILE.png");
    if (!window) return window.error();
    const bool software = is_software((*window)->gl());
    options.resolution = options.resolution.value_or(software ? 0.5 : 1);
    options.quality = options.quality.value_or(software ? 0.3 : 1);
    auto stage = Stage::create(Window::loader());
    if (!stage) return stage.error();
    // Otherwise the first sight of each effect would stall a frame.
    for (const Level::Placement& placement : level.placements) {
        if (auto prepared = stage->prepare(placement.effect); !prepared) return prepared;
    }
    const Scenery scenery(level);
    auto renderer = SceneryRenderer::create((*window)->gl(), scenery);
    if (!renderer) return renderer.error();
    auto game = start_game(level, options, options.time);
    if (!game) return game.error();
    return Walkthrough(**window, *stage, *renderer, level, scenery, *std::move(game), options).run();
}

}  // namespace mote::program
