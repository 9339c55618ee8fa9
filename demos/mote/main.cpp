#include <array>

#include "commands/commands.hpp"

int main(int argc, char** argv) {
    using namespace mote::program;
    const std::array commands{
        play_command(),  render_command(), level_command(),  dump_command(),
        check_command(), bench_command(),  random_command(), info_command(),
    };
    return run_command_line(commands, argc, argv);
}
