# A host that has its own glad, GLEW, stb_image, tinyobjloader and Dear ImGui.
cmake_minimum_required(VERSION 4.4)
project(clash C CXX)

find_package(mote REQUIRED COMPONENTS gl)
find_package(glfw3 REQUIRED)
find_package(GLEW REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui stb)

# With --mx, glad has the very names that Mote's would, but another table behind them.
add_custom_command(OUTPUT glad/src/gl.c
                   COMMAND glad --quiet --reproducible --api gl:core=3.3 --extensions= --out-path glad c --mx)

add_executable(clash main.cpp glew.cpp macros.cpp glad/src/gl.c)
target_include_directories(clash SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/glad/include)
target_link_libraries(clash PRIVATE mote::gl glfw GLEW::GLEW PkgConfig::imgui)
