# Takes Mote through add_subdirectory, and compiles the C++ in its README.
cmake_minimum_required(VERSION 4.4)
project(subproject C CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_subdirectory(${MOTE_DIR} mote)
if(CMAKE_BUILD_TYPE OR CMAKE_RUNTIME_OUTPUT_DIRECTORY OR TARGET mote)
  message(FATAL_ERROR "Mote has changed the project that holds it")
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${MOTE_DIR}/README.md)
file(READ ${MOTE_DIR}/README.md readme)
if(NOT readme MATCHES "```cpp\n([^`]*)```")
  message(FATAL_ERROR "README.md has no C++")
endif()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/readme.cpp "${CMAKE_MATCH_1}")

find_package(glfw3 REQUIRED)
add_library(readme OBJECT ${CMAKE_CURRENT_BINARY_DIR}/readme.cpp)
target_link_libraries(readme PRIVATE mote::gl glfw)
# Nothing is linked, so the libraries need not be built again.
set_target_properties(readme PROPERTIES OPTIMIZE_DEPENDENCIES ON)
