add_executable(mote_bench main.cpp frames.cpp report.cpp scenes.cpp throughput_plot.cpp osg_particle.cpp
                          ${PROJECT_SOURCE_DIR}/tests/support/allocation_counter.cpp)
file(GLOB rows CONFIGURE_DEPENDS *_rows.cpp)
target_sources(mote_bench PRIVATE ${rows})
mote_configure(mote_bench)
target_include_directories(mote_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests
                                              $<TARGET_PROPERTY:mote_program,INCLUDE_DIRECTORIES>)
target_compile_definitions(mote_bench PRIVATE MOTE_RESULTS_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(mote_bench PRIVATE mote_program headers::nlohmann_json ${CMAKE_DL_LIBS})

find_package(OpenSceneGraph QUIET COMPONENTS osgParticle)
if(OPENSCENEGRAPH_FOUND)
  set_source_files_properties(osg_particle.cpp PROPERTIES COMPILE_DEFINITIONS MOTE_HAS_OSG)
  target_include_directories(mote_bench SYSTEM PRIVATE ${OPENSCENEGRAPH_INCLUDE_DIRS})
  target_link_libraries(mote_bench PRIVATE ${OPENSCENEGRAPH_LIBRARIES})
endif()
