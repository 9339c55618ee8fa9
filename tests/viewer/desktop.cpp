#include "viewer/desktop.hpp"

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include <fmt/format.h>

namespace mote::test {

Process::~Process() {
    signal(SIGTERM);
    if (id_ != 0 && !eventually([this] { return status().has_value(); })) signal(SIGKILL);
}

void Process::start(const std::string& command) {
    id_ = fork();
    if (id_ != 0) return;
    execlp("sh", "sh", "-c", command.c_str(), nullptr);
    _exit(127);
}

void Process::signal(int number) const {
    if (id_ > 0 && !status_) kill(id_, number);
}

std::optional<int> Process::status() {
    int state = 0;
    if (!status_ && waitpid(id_, &state, WNOHANG) == id_)
        status_ = WIFEXITED(state) ? WEXITSTATUS(state) : -1;
    return status_;
}

glm::ivec3 Screenshot::at(glm::ivec2 pixel) const {
    const auto byte = [&](std::size_t channel) {
        return static_cast<unsigned char>(
            bgra.at(4 * (std::size_t{1} * pixel.y * size.x + pixel.x) + channel));
    };
    return {byte(2), byte(1), byte(0)};
}

bool eventually(const std::function<bool()>& holds) {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 30s;
    while (!holds()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(40ms);
    }
    return true;
}

void Desktop::SetUp() {
    if (run("command -v Xvfb && command -v xdotool").status != 0) GTEST_SKIP() << "it needs Xvfb and xdotool";
}

void Desktop::launch(const std::string& arguments, glm::ivec2 screen) {
    const std::string here = fmt::format("cd '{}' && exec ", folder.string());
    server.start(
        fmt::format("{}Xvfb -displayfd 1 -screen 0 {}x{}x24 -fbdir . -nocursor -noreset -nolisten tcp "
                    ">display 2>/dev/null",
                    here, screen.x, screen.y));
    ASSERT_TRUE(eventually([&] { return read("display").ends_with('\n'); }));
    display_ =
        fmt::format("env -u WAYLAND_DISPLAY XDG_RUNTIME_DIR=$PWD DISPLAY=:{}", std::stoi(read("display")));
    viewer.start(fmt::format("{}{} '" MOTE_PROGRAM_DIR "/mote' {} 2>errors", here, display_, arguments));
    std::string found;
    ASSERT_TRUE(eventually([&] { return !(found = xdotool("search --name ' - Mote$'")).empty(); }))
        << read("errors");
    window_ = found;
    xdotool("windowfocus --sync $WINDOW");
}

std::string Desktop::xdotool(const std::string& arguments) const {
    const std::string out = run(fmt::format("WINDOW={}\n{} xdotool {}", window_, display_, arguments)).out;
    return out.substr(0, out.find('\n'));
}

Screenshot Desktop::screenshot() const {
    // An XWD file: a header of big-endian words, a table of colours, and the pixels.
    const std::string file = read("Xvfb_screen0");
    const auto word = [&](std::size_t index) {
        int value = 0;
        for (const char byte : file.substr(4 * index, 4))
            value = value * 256 + static_cast<unsigned char>(byte);
        return value;
    };
    return {{word(4), word(5)}, file.substr(word(0) + 12 * word(19))};
}

void Desktop::act(const std::string& arguments) const {
    const std::string before = screenshot().bgra;
    xdotool(arguments);
    EXPECT_TRUE(eventually([&] { return screenshot().bgra != before; })) << arguments;
}

void Desktop::click(glm::ivec2 at) const {
    act(fmt::format("mousemove {} {}", at.x, at.y));
    act("mousedown 1");
    act("mouseup 1");
}

void Desktop::drag(glm::ivec2 from, glm::ivec2 to) const {
    act(fmt::format("mousemove {} {}", from.x, from.y));
    act("mousedown 1");
    act(fmt::format("mousemove {} {}", to.x, to.y));
    act("mouseup 1");
}

}  // namespace mote::test
