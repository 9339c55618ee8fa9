#pragma once

// Each function is in the file of its name.

#include "board.hpp"

namespace mote::bench {

void fountain_rows(Board& board);
void storm_rows(Board& board);
void sort_rows(Board& board);
void random_rows(Board& board);
void interface_rows(Board& board);
void gpu_rows(Board& board);
void module_rows(Board& board);
void lifecycle_rows(Board& board);
void gallery_rows(Board& board);

}  // namespace mote::bench
