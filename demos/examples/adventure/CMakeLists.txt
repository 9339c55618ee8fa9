cmake_minimum_required(VERSION 4.4)
project(adventure CXX)

if(NOT TARGET mote::random) # Mote's own build makes this example too.
  find_package(mote 0.1 REQUIRED COMPONENTS random)
endif()

add_executable(adventure main.cpp)
target_link_libraries(adventure PRIVATE mote::random)
