add_executable(mote_bench main.cpp frames.cpp report.cpp scenes.cpp throughput_plot.cpp
                          ${PROJECT_SOURCE_DIR}/tests/support/allocation_counter.cpp)
file(GLOB rows CONFIGURE_DEPENDS *_rows.cpp)
target_sources(mote_bench PRIVATE ${rows})
mote_configure(mote_bench)
target_include_directories(mote_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests
                                              $<TARGET_PROPERTY:mote_program,INCLUDE_DIRECTORIES>)
target_compile_definitions(mote_bench PRIVATE MOTE_RESULTS_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(mote_bench PRIVATE mote_program headers::nlohmann_json ${CMAKE_DL_LIBS})
