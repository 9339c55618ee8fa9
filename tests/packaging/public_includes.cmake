# cmake -P public_includes.cmake: fails if the program or an example includes a private header of the engine.
# They reach effects and worlds through <mote/...> alone, which proves that a host can do what they do.
cmake_minimum_required(VERSION 4.4)

get_filename_component(root ${CMAKE_CURRENT_LIST_DIR}/../.. ABSOLUTE)
set(private ${root}/engine/src)
set(allowed "^(gl|headless|lanes)/") # OpenGL and SIMD plumbing, of which a host has its own.

file(GLOB_RECURSE pending ${root}/demos/*.c ${root}/demos/*.h ${root}/demos/*.cpp ${root}/demos/*.hpp)
list(APPEND pending ${root}/tests/effect/editor_test.cpp)
set(seen)
while(pending)
  list(POP_FRONT pending source)
  file(STRINGS ${source} lines REGEX "^ *# *include *[\"<]")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^[^\"<]*[\"<]([^\">]*).*" "\\1" header "${line}")
    if(NOT EXISTS ${private}/${header} OR IS_DIRECTORY ${private}/${header})
      continue()
    elseif(NOT header MATCHES ${allowed})
      message(SEND_ERROR "${source} includes the private header ${header}; use or extend engine/include/mote")
    elseif(NOT header IN_LIST seen) # An allowed header must not bring in another.
      list(APPEND seen ${header})
      list(APPEND pending ${private}/${header})
    endif()
  endforeach()
endwhile()
