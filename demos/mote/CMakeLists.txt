# All but main(), so that tests can link the program's parts.
add_library(mote_program STATIC)
mote_configure(mote_program)
target_include_directories(mote_program PUBLIC .)
target_compile_definitions(mote_program PUBLIC MOTE_VERSION="${PROJECT_VERSION}")
target_link_libraries(mote_program PUBLIC mote_headless fmt::fmt PRIVATE headers::cli11 headers::stb TBB::tbb)
target_sources(mote_program PRIVATE command.cpp command_line.cpp effect_argument.cpp output.cpp
                                    world_arguments.cpp)
file(GLOB effects CONFIGURE_DEPENDS ../effects/*.toml)
mote_embed(mote_program effects ${effects})
# Nothing in it is hot, and optimising CLI11 takes twice as long.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O0>)

add_subdirectory(stage)

# The commands
target_sources(mote_program PRIVATE check.cpp dump.cpp info.cpp render.cpp)

target_sources(mote_program PRIVATE random.cpp sampler.cpp plot/canvas.cpp plot/histogram.cpp)
mote_embed(mote_program font ${MOTE_FONT})
set_source_files_properties(plot/canvas.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

target_sources(mote_program PRIVATE bench.cpp timing/gpu_clock.cpp timing/race.cpp timing/stream.cpp
                                    timing/workload.cpp)
mote_add_lane_sources(mote_program timing/stream_pass.cpp)
file(GLOB workloads CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/workloads/*.toml)
mote_embed(mote_program workloads ${workloads})
target_link_libraries(mote_program PRIVATE headers::nlohmann_json)

set(viewer controls curve_editors dialogs document edits form guides inspector picture playback range_editors theme
           toolbar viewer viewport window)
list(TRANSFORM viewer REPLACE "(.+)" "viewer/\\1.cpp")
target_sources(mote_program PRIVATE play.cpp ${viewer})
target_link_libraries(mote_program PRIVATE imgui::imgui glfw)
set_source_files_properties(play.cpp ${viewer} PROPERTIES COMPILE_OPTIONS
                            "-Wno-overlength-strings;$<$<CONFIG:Release>:-O1>")

add_executable(mote main.cpp)
mote_configure(mote)
target_link_libraries(mote PRIVATE mote_program)
