#pragma once

// Each command is in the file of its name.

#include "command.hpp"

namespace mote::program {

Command play_command();
Command render_command();
Command level_command();
Command dump_command();
Command check_command();
Command bench_command();
Command random_command();
Command info_command();

}  // namespace mote::program
