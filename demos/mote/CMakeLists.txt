# All but main(), so that the tests and benchmarks can link the program's parts.
add_library(mote_program STATIC)
mote_configure(mote_program)
mote_precompile(mote_program)
target_include_directories(mote_program PUBLIC .)
target_compile_definitions(mote_program PUBLIC MOTE_VERSION="${PROJECT_VERSION}")
target_link_libraries(mote_program PUBLIC mote_headless fmt::fmt
                      PRIVATE glfw headers::cli11 headers::nlohmann_json headers::stb imgui::imgui TBB::tbb)

set(viewer controls curve_editors dialogs document edits files form guides inspector picture playback range_editors
           theme toolbar viewer viewport window)
list(TRANSFORM viewer REPLACE "(.+)" "viewer/\\1.cpp")
target_sources(mote_program PRIVATE
  command.cpp command_line.cpp effect_argument.cpp output.cpp world_arguments.cpp
  commands/bench.cpp commands/check.cpp commands/dump.cpp commands/info.cpp commands/level.cpp commands/play.cpp
  commands/random.cpp commands/render.cpp commands/sampler.cpp
  level/game.cpp level/level.cpp level/mesh.cpp level/overlay.cpp level/scenery.cpp level/scenery_renderer.cpp
  level/site.cpp level/terrain.cpp level/walker.cpp level/walkthrough.cpp
  plot/canvas.cpp plot/histogram.cpp
  stage/backdrop.cpp stage/blur.cpp stage/camera.cpp stage/shot.cpp stage/stage.cpp stage/target.cpp
  timing/benchmark.cpp timing/gpu_clock.cpp timing/stream.cpp timing/workload.cpp
  ${viewer})
mote_add_lane_sources(mote_program timing/stream_pass.cpp)

file(GLOB effects CONFIGURE_DEPENDS ../effects/*.toml)
file(GLOB workloads CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/workloads/*.toml)
file(GLOB level_effects CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/workloads/level/*.toml)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/stage/*)
file(GLOB level_shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/level/*)
mote_embed(mote_program effects ${effects})
mote_embed(mote_program workloads ${workloads})
mote_embed(mote_program level_effects ${level_effects})
mote_embed(mote_program stage_shaders ${shaders})
mote_embed(mote_program level_shaders ${level_shaders})
mote_embed(mote_program font ${MOTE_FONT})

# Nothing in these is hot, and optimising them takes twice as long.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O0>
                                                        SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(commands/level.cpp commands/play.cpp level/overlay.cpp level/walkthrough.cpp ${viewer}
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1> SKIP_PRECOMPILE_HEADERS ON)
# The font is one string.
set_property(SOURCE plot/canvas.cpp viewer/theme.cpp APPEND PROPERTY COMPILE_OPTIONS -Wno-overlength-strings)

add_executable(mote main.cpp)
mote_configure(mote)
target_link_libraries(mote PRIVATE mote_program)
