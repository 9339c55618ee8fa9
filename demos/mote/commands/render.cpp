#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <memory>
#include <ranges>

#include <fmt/format.h>

#include <mote/limits.hpp>

#include "commands/commands.hpp"
#include "effect_argument.hpp"
#include "headless/headless.hpp"
#include "output.hpp"
#include "stage/stage.hpp"
#include "world_arguments.hpp"

namespace mote::program {
namespace {

constexpr int longest_sheet_side = 16384;
constexpr int most_sheet_pixels = 8192 * 8192;
constexpr int most_frames = 100'000;

struct Arguments {
    std::string effect;
    std::filesystem::path output;
    std::optional<double> time;
    std::optional<glm::ivec2> size;
    std::optional<int> frames;
    double fps = 30;
    bool transparent = false;
    bool sheet = false;
    std::optional<int> columns;
    WorldArguments world;

    glm::ivec2 frame_size() const { return size.value_or(sheet ? glm::ivec2(256) : glm::ivec2(1280, 720)); }
    int frame_count() const { return frames.value_or(sheet ? 16 : 1); }
    bool is_sequence() const { return !sheet && frame_count() > 1; }

    /// The sheet's columns and rows.
    glm::ivec2 grid() const {
        const int across = columns.value_or(static_cast<int>(std::ceil(std::sqrt(frame_count()))));
        return {across, (frame_count() + across - 1) / across};
    }
};

Result<> validate(const Arguments& arguments) {
    if (arguments.is_sequence() && !arguments.output.has_extension()) {
        return Error{"a sequence is numbered files, so its name should end in .png"};
    }
    if (arguments.columns && !arguments.sheet) return Error{"--columns does nothing without --sheet"};
    const glm::dvec2 sheet = glm::dvec2(arguments.grid()) * glm::dvec2(arguments.frame_size());
    if (arguments.sheet &&
        (std::max(sheet.x, sheet.y) > longest_sheet_side || sheet.x * sheet.y > most_sheet_pixels)) {
        return Error{
            fmt::format("the sheet would be {}x{}, and the limit is {} a side and the pixels of 8192x8192; "
                        "give fewer --frames or a smaller --size",
                        sheet.x, sheet.y, longest_sheet_side)};
    }
    return {};
}

/// In a sequence fire.png becomes fire-0000.png, with as many digits as make all the names sort.
std::filesystem::path file_for(const Arguments& arguments, int frame) {
    std::filesystem::path path = arguments.output;
    if (!arguments.is_sequence()) return path;
    const std::size_t digits = std::max<std::size_t>(std::to_string(arguments.frame_count() - 1).size(), 4);
    return path.replace_filename(
        fmt::format("{}-{:0{}}{}", path.stem().string(), frame, digits, path.extension().string()));
}

void paste(const Image& frame, glm::ivec2 cell, Image& sheet) {
    const std::size_t row = std::size_t{4} * frame.width;
    for (std::size_t y = 0; y < frame.height; ++y) {
        const std::size_t start = (std::size_t{frame.height} * cell.y + y) * sheet.width * 4 + row * cell.x;
        std::copy_n(&frame.rgba[y * row], row, &sheet.rgba[start]);
    }
}

/// A bar on stderr, once a run has taken a second. A log gets a line for each tenth.
class Progress {
public:
    explicit Progress(int total) : total_(total) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() {
        if (shown_ && terminal_) std::fputc('\n', stderr);
    }

    void show(int done) {
        const double elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
        const bool new_tenth = done * 10 / total_ != (done - 1) * 10 / total_;
        if (total_ == 1 || elapsed < 1 || !(terminal_ || new_tenth)) return;
        constexpr int width = 30;
        fmt::print(stderr, "[{:<{}}] {}/{} frames, {:.0f} s left{}", std::string(done * width / total_, '#'),
                   width, done, total_, elapsed * (total_ - done) / done, terminal_ ? "  \r" : "\n");
        shown_ = true;
    }

private:
    using Clock = std::chrono::steady_clock;

    int total_;
    Clock::time_point start_ = Clock::now();
    bool terminal_ = isatty(STDERR_FILENO) != 0;
    bool shown_ = false;
};

/// Plays the effect and hands each frame, with its number, to `take`.
Result<> film(const Arguments& arguments, const std::function<Result<>(Image, int)>& take) {
    const auto effect = open_effect(arguments.effect);
    if (!effect) return effect.error();
    if (auto writable = check_writable(file_for(arguments, 0)); !writable) return writable;
    const auto context = HeadlessContext::create();
    if (!context) return context.error();
    auto stage = Stage::create(HeadlessContext::loader());
    if (!stage) return stage.error();
    auto world = make_world(arguments.world, HeadlessContext::loader());
    if (!world) return world.error();

    const Scene& scene = effect->spec().scene;
    const Instance instance = world->play(
        *effect, {.transform = scene_transform(scene, 0), .seed = arguments.world.seed, .keep = true});
    if (!instance) return world->play_error();

    const glm::ivec2 size = arguments.frame_size();
    const int frames = arguments.frame_count();
    const auto time_of = [&](int frame) {
        return arguments.time.value_or(scene.time) + frame / arguments.fps;
    };
    const Shot shot =
        frame_effect(*effect, static_cast<float>(size.x) / static_cast<float>(size.y), time_of(frames - 1),
                     arguments.sheet && arguments.transparent ? Framing::sprite : Framing::view);

    for (Progress progress(frames); const int frame : std::views::iota(0, frames)) {
        const double before = frame == 0 ? 0 : time_of(frame - 1);
        if (auto stepped = advance(*world, instance, scene, before, time_of(frame)); !stepped) return stepped;
        auto image = stage->photograph(*world, *effect, shot, size, arguments.transparent);
        if (!image) return image.error();
        if (auto taken = take(*std::move(image), frame); !taken) return taken;
        progress.show(frame + 1);
    }
    return report_dropped_births(*world);
}

Result<> render_sheet(const Arguments& arguments) {
    const glm::ivec2 grid = arguments.grid();
    const glm::uvec2 size = grid * arguments.frame_size();
    Image sheet{size.x, size.y, std::vector<std::uint8_t>(std::size_t{4} * size.x * size.y)};
    const Result<> filmed = film(arguments, [&](const Image& image, int frame) {
        paste(image, {frame % grid.x, frame / grid.x}, sheet);
        return Result<>();
    });
    return filmed ? write_png(arguments.output, sheet) : filmed;
}

Result<> render_files(const Arguments& arguments) {
    // Each frame is compressed while the next is drawn.
    std::future<Result<>> writing;
    const auto finish_writing = [&] { return writing.valid() ? writing.get() : Result<>(); };
    const Result<> filmed = film(arguments, [&](Image image, int frame) -> Result<> {
        if (auto written = finish_writing(); !written) return written;
        writing = std::async(std::launch::async, write_png, file_for(arguments, frame), std::move(image));
        return {};
    });
    return filmed ? finish_writing() : filmed;
}

}  // namespace

Command render_command() {
    const auto arguments = std::make_shared<Arguments>();
    return {
        .name = "render",
        .summary = "Draw an effect into a still, a numbered sequence or a sprite sheet, without a window",
        .examples = {"mote render campfire -o campfire.png",
                     "mote render galaxy -o poster.png --size 3840x2160",
                     "mote render fireworks -o show.png --time 0 --frames 300 --fps 30",
                     "mote render explosion -o sheet.png --sheet --transparent --time 0 --frames 64"},
        .options = with_world_options(
            {effect_option(arguments->effect),
             {"-o,--output", "FILE.png", "The picture; a sequence is FILE-0000.png and so on",
              parsed(arguments->output, parse_png_path), true},
             {"--time", "T", "Seconds into the effect, of the first frame (default: the scene's time, or 2)",
              number(arguments->time, 0, limits::step)},
             {"--size", "WxH",
              "Pixels in a frame, at most 8192 a side (default: 1280x720; 256x256 in a sheet)",
              parsed(arguments->size, parse_picture_size)},
             {"--frames", "N", "Frames to draw, at most 100000 (default: 1; 16 in a sheet)",
              count(arguments->frames, 1, most_frames)},
             {"--fps", "F", "Frames in a second of the effect (default: 30)",
              number(arguments->fps, 1e-3, 1e6)},
             {"--transparent", "", "Leave out the sky and the floor, and write alpha",
              flag(arguments->transparent)},
             {"--sheet", "", "Put all frames in one picture, across and then down", flag(arguments->sheet)},
             {"--columns", "N", "Frames across the sheet (default: as many as down)",
              count(arguments->columns, 1, longest_sheet_side)}},
            arguments->world),
        .run = [arguments] { return arguments->sheet ? render_sheet(*arguments) : render_files(*arguments); },
        .validate = [arguments] { return validate(*arguments); },
    };
}

}  // namespace mote::program
