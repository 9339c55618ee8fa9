# A project of its own, for "./dev bench --against": this tree's frames.cpp with another commit's headers and
# libraries, as a module that mote_bench loads.
#
#   OTHER_SOURCE_DIR  that commit's sources
#   GENERATED_DIR     this tree's build/generated, for the embedded workloads
cmake_minimum_required(VERSION 4.4)
project(mote_against C CXX)

# Commits that were written for an older standard library count on its headers to bring this one in.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include algorithm>")
add_subdirectory(${OTHER_SOURCE_DIR} other EXCLUDE_FROM_ALL)

set(root ${PROJECT_SOURCE_DIR}/../..)
add_library(frames MODULE ${root}/bench/frames.cpp ${root}/bench/scenes.cpp ${root}/demos/mote/level/level.cpp
                          ${root}/demos/mote/timing/workload.cpp)
set_target_properties(frames PROPERTIES PREFIX "" SUFFIX .so CXX_EXTENSIONS OFF)
target_include_directories(frames PRIVATE ${root}/demos/mote ${root}/tests ${GENERATED_DIR}/workloads
                                          ${GENERATED_DIR}/level_effects)
target_compile_options(frames PRIVATE -ffp-contract=off)
target_link_libraries(frames PRIVATE mote::gl)
if(NOT APPLE)
  # The two commits have symbols of the same names. The module must call its own, and directly, as a program does.
  target_link_options(frames PRIVATE LINKER:-Bsymbolic LINKER:--exclude-libs,ALL LINKER:--no-undefined)
endif()
