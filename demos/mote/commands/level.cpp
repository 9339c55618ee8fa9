#include <memory>

#include <fmt/format.h>

#include <mote/limits.hpp>

#include "commands/commands.hpp"
#include "headless/headless.hpp"
#include "level/game.hpp"
#include "level/scenery_renderer.hpp"
#include "level/walkthrough.hpp"
#include "output.hpp"

namespace mote::program {
namespace {

struct Arguments {
    std::optional<std::filesystem::path> output;
    std::optional<glm::ivec2> size;
    glm::vec3 eye{21.2f, 1.7f, 48.7f};
    glm::vec3 target{10, 2.9f, 42};
    WalkthroughOptions walk{.time = 18.8};
};

Result<glm::vec3> parse_point(const std::string& text) {
    glm::vec3 point{0};
    std::size_t start = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const std::size_t end = axis < 2 ? text.find(',', start) : text.size();
        const auto value = parse_number(text.substr(start, end - start), -Walker::range, Walker::range);
        if (!value || end == std::string::npos) {
            return Error{
                fmt::format("expected a point such as 15,1.7,-40, with numbers from {} to {}, not \"{}\"",
                            -Walker::range, Walker::range, text)};
        }
        point[axis] = static_cast<float>(*value);
        start = end + 1;
    }
    return point;
}

Result<> validate(const Arguments& arguments) {
    if (arguments.eye == arguments.target) return Error{"--eye and --target must be different points"};
    if (arguments.size && !arguments.output) return Error{"--size does nothing without --output"};
    if (arguments.output && (arguments.walk.scale || arguments.walk.resolution))
        return Error{"--scale and --resolution are for the window, and do nothing with --output"};
    return {};
}

Result<> write_still(const Level& level, const WalkthroughOptions& options, glm::ivec2 size,
                     const std::filesystem::path& path) {
    if (auto writable = check_writable(path); !writable) return writable;
    const auto context = HeadlessContext::create();
    if (!context) return context.error();
    const GlLoader loader = HeadlessContext::loader();
    const auto gl = gl::Context::load(loader, {3, 3}, "drawing");
    if (!gl) return gl.error();
    auto stage = Stage::create(loader);
    if (!stage) return stage.error();
    const Scenery scenery(level);
    auto renderer = SceneryRenderer::create(**gl, scenery);
    if (!renderer) return renderer.error();

    auto world = make_world(options.world, loader);
    if (!world) return world.error();
    if (auto set = world->set_quality(static_cast<float>(options.quality.value_or(1))); !set) return set;
    auto game = Game::start(level, *std::move(world), options.time);
    if (!game) return game.error();
    if (auto synchronized = game->world().synchronize(); !synchronized) return synchronized;

    const Camera camera = options.walker.camera(static_cast<float>(size.x) / static_cast<float>(size.y));
    const auto image = stage->photograph(game->world(), renderer->compose(camera, game->time()), size);
    if (!image) return image.error();
    if (auto written = write_png(path, *image); !written) return written;
    return report_dropped_births(game->world());
}

Result<> run(const Arguments& arguments) {
    const auto level = Level::create();
    if (!level) return level.error();
    WalkthroughOptions options = arguments.walk;
    options.walker = Walker::looking(arguments.eye, arguments.target);
    if (!arguments.output) return walk_through(*level, options);
    return write_still(*level, options, arguments.size.value_or(glm::ivec2(1280, 720)), *arguments.output);
}

std::string describe(std::string_view meaning, glm::vec3 point) {
    return fmt::format("{}, in metres (default: {},{},{})", meaning, point.x, point.y, point.z);
}

}  // namespace

Command level_command() {
    const auto arguments = std::make_shared<Arguments>();
    WalkthroughOptions& walk = arguments->walk;
    std::vector<Option> options = with_world_options(
        {{"-o,--output", "FILE.png", "Write a still, and open no window",
          parsed(arguments->output, parse_png_path)},
         {"--size", "WxH", "Pixels in the still, at most 8192 a side (default: 1280x720)",
          parsed(arguments->size, parse_picture_size)},
         {"--time", "T", fmt::format("Seconds into the level (default: {})", walk.time),
          number(walk.time, 0, limits::step)},
         {"--eye", "X,Y,Z", describe("Where the camera is", arguments->eye),
          parsed(arguments->eye, parse_point)},
         {"--target", "X,Y,Z", describe("What it looks at", arguments->target),
          parsed(arguments->target, parse_point)},
         {"--quality", "SHARE", "Of the births to keep (default: 1; 0.3 in a window with software OpenGL)",
          number(walk.quality, 0, 1)},
         {"--resolution", "SHARE", "Of the window's width to draw (default: 1; 0.5 with software OpenGL)",
          number(walk.resolution, 0.1, 2)},
         {"--scale", "FACTOR", "The size of the overlay (default: the monitor's)",
          number(walk.scale, 0.5, 4)}},
        walk.world);
    // The level is frozen, and its seeds with it.
    std::erase_if(options, [](const Option& option) { return option.name == "--seed"; });
    return {
        .name = "level",
        .summary = "Walk through a level of 64 effects among hills and stones, or draw a still of it",
        .examples = {"mote level", "mote level --backend gpu", "mote level -o level.png",
                     "mote level -o above.png --eye 60,45,150 --target 0,0,30 --time 20"},
        .options = std::move(options),
        .run = [arguments] { return run(*arguments); },
        .validate = [arguments] { return validate(*arguments); },
    };
}

}  // namespace mote::program
