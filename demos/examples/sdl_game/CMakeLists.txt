cmake_minimum_required(VERSION 4.4)
project(sdl_game C)

find_package(mote 0.1 REQUIRED COMPONENTS gl)
find_package(SDL2 REQUIRED)
find_package(OpenGL REQUIRED)

add_executable(sdl_game main.c)
set_target_properties(sdl_game PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_definitions(sdl_game PRIVATE EFFECTS="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(sdl_game PRIVATE mote::gl SDL2::SDL2 OpenGL::GL)
