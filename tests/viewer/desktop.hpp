#pragma once

#include <functional>
#include <optional>
#include <string>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "program/shell.hpp"

namespace mote::test {

/// A child process, which does not outlive its owner.
class Process {
public:
    Process() = default;
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    void start(const std::string& command);
    void signal(int number) const;
    /// Its exit status, once it has ended.
    std::optional<int> status();

private:
    pid_t id_ = 0;
    std::optional<int> status_;
};

struct Screenshot {
    glm::ivec2 size{0};
    std::string bgra;

    glm::ivec3 at(glm::ivec2 pixel) const;
};

/// The real viewer on an X server of its own. Nothing here sleeps for a set time: it waits for what it
/// expects.
class Desktop : public Shell {
protected:
    void SetUp() override;

    /// Runs `mote`, and waits for its window's first frame.
    void launch(const std::string& arguments, glm::ivec2 screen);
    void play(const std::string& arguments, glm::ivec2 screen) { launch("play " + arguments, screen); }
    /// $WINDOW stands for the viewer's.
    std::string xdotool(const std::string& arguments) const;
    std::string title() const { return xdotool("getwindowname $WINDOW"); }
    Screenshot screenshot() const;

    /// Gives the commands, and waits until something on the screen answers.
    void act(const std::string& arguments) const;
    /// Presses at one place and lets go at another.
    void drag(glm::ivec2 from, glm::ivec2 to) const;
    void click(glm::ivec2 at) const;

    Process server;
    Process viewer;

private:
    std::string display_;
    std::string window_ = "0";
};

/// False if it still does not hold after half a minute.
bool eventually(const std::function<bool()>& holds);

}  // namespace mote::test
