cmake_minimum_required(VERSION 4.4)
project(headless CXX)

find_package(mote 0.1 REQUIRED)

add_executable(headless main.cpp)
target_link_libraries(headless PRIVATE mote::core)
