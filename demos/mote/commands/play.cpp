#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <memory>
#include <utility>

#include "commands/commands.hpp"
#include "effect_argument.hpp"
#include "output.hpp"
#include "viewer/viewer.hpp"

namespace mote::program {
namespace {

struct Arguments {
    std::string effect = "fountain";
    std::optional<double> scale;
    WorldArguments world;
};

volatile std::sig_atomic_t interrupted = 0;

void catch_interruptions() {
    const auto note = [](int signal) {
        interrupted = 1;
        std::signal(signal, SIG_DFL);  // A second one ends even a viewer that is stuck.
    };
    for (const int signal : interruptions) std::signal(signal, note);
}

/// Rescues the edits when the viewer ends without having asked about them: on a signal, an exception, or the
/// exit() with which Xlib answers a lost display.
class RescueGuard {
public:
    explicit RescueGuard(const viewer::Document& document) {
        document_ = &document;
        std::atexit(rescue);
    }
    RescueGuard(const RescueGuard&) = delete;
    RescueGuard& operator=(const RescueGuard&) = delete;
    ~RescueGuard() { rescue(); }

    static void dismiss() { document_ = nullptr; }

private:
    static void rescue() noexcept {
        const viewer::Document* document = std::exchange(document_, nullptr);
        if (!document || !document->has_unsaved_edits()) return;
        const auto report_loss = [](const char* cause) {
            std::fprintf(stderr, "The unsaved edits are lost: %s\n", cause);
        };
        try {
            const auto path = document->rescue();
            if (!path) return report_loss(path.error().message.c_str());
            std::fprintf(stderr, "The unsaved edits are in %s\n", path->string().c_str());
        } catch (const std::bad_alloc&) {
            report_loss("out of memory");
        } catch (const std::exception& exception) {
            report_loss(exception.what());
        }
    }

    static inline const viewer::Document* document_ = nullptr;
};

Result<> play(const Arguments& arguments) {
    auto document = viewer::Document::open(arguments.effect);
    if (!document) return document.error();
    const auto window = viewer::Window::open(arguments.scale, "mote render");
    if (!window) return window.error();
    const GlLoader loader = viewer::Window::loader();
    auto stage = Stage::create(loader);
    if (!stage) return stage.error();
    auto playback = viewer::Playback::create(document->effect(), arguments.world, loader);
    if (!playback) return playback.error();

    viewer::Viewer viewer(**window, *std::move(stage), *std::move(document), *std::move(playback));
    catch_interruptions();
    const RescueGuard guard(viewer.document());
    while (!interrupted) {
        if (viewer.frame()) continue;
        RescueGuard::dismiss();
        break;
    }
    return {};
}

}  // namespace

Command play_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {
        .name = "play",
        .summary = "Show an effect in a window, and edit it while it plays",
        .examples = {"mote play", "mote play fireworks --seed 7", "mote play fire.toml --backend gpu"},
        .options = with_world_options(
            {effect_option(arguments->effect, false),
             {"--scale", "FACTOR", "The size of text and controls (default: the monitor's)",
              number(arguments->scale, 0.5, 4)}},
            arguments->world),
        .run = [arguments] { return play(*arguments); },
    };
}

}  // namespace mote::program
