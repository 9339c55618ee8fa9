cmake_minimum_required(VERSION 4.4)
project(glfw_scene C CXX)

# An installed Mote if there is one, and otherwise a clone. By default, that is of this repository.
cmake_path(SET checkout NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
set(MOTE_URL file://${checkout} CACHE STRING "Mote's git URL")
set(MOTE_TAG main CACHE STRING "A branch, tag or commit")
include(FetchContent)
FetchContent_Declare(mote GIT_REPOSITORY ${MOTE_URL} GIT_TAG ${MOTE_TAG} FIND_PACKAGE_ARGS)
FetchContent_MakeAvailable(mote)

find_package(glfw3 REQUIRED)
# The scene has a glad of its own, which Mote neither uses nor disturbs.
add_custom_command(OUTPUT glad/src/gl.c
                   COMMAND glad --quiet --reproducible --api gl:core=3.3 --extensions= --out-path glad c)

add_executable(glfw_scene main.cpp glad/src/gl.c)
target_include_directories(glfw_scene SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/glad/include)
target_compile_definitions(glfw_scene PRIVATE EFFECTS="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(glfw_scene PRIVATE mote::gl glfw)
