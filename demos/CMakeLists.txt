add_subdirectory(mote)

add_executable(adventure adventure.cpp)
mote_configure(adventure)
target_link_libraries(adventure PRIVATE mote::random)
