# An OpenGL context without a window, for the program, the tests and the benchmarks. It is not installed.
find_package(OpenGL REQUIRED COMPONENTS EGL)
add_library(mote_headless STATIC headless.cpp)
mote_configure(mote_headless)
target_link_libraries(mote_headless PUBLIC mote_gl mote_glad PRIVATE OpenGL::EGL)
