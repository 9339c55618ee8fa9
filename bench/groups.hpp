#pragma once

// Each function is in the file of its name.

#include "report.hpp"

namespace mote::bench {

void fountain_rows(Report& report);
void storm_rows(Report& report);
void sort_rows(Report& report);
void random_rows(Report& report);
void interface_rows(Report& report);
void gpu_rows(Report& report);
void module_rows(Report& report);
void lifecycle_rows(Report& report);
void gallery_rows(Report& report);

}  // namespace mote::bench
