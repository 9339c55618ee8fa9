if(NOT MOTE_PROGRAM) # Which brings nlohmann_json.
  return()
endif()

add_executable(mote_reference main.cpp page.cpp records.cpp schema.cpp)
mote_configure(mote_reference)
target_compile_options(mote_reference PRIVATE $<$<CONFIG:Release>:-O0>)
target_link_libraries(mote_reference PRIVATE mote_core headers::nlohmann_json)
add_test(NAME reference COMMAND mote_reference check ${PROJECT_SOURCE_DIR}/docs)
