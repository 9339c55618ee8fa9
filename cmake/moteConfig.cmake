# Gives mote::random, mote::core and, unless it was left out of the build, mote::gl.

# The libraries are C++ inside, so a project in C needs that compiler to link them.
enable_language(CXX)
include(CMakeFindDependencyMacro)
find_dependency(glm)
find_dependency(JPEG)
find_dependency(PNG)
include(${CMAKE_CURRENT_LIST_DIR}/Utf8proc.cmake)

if(NOT TARGET mote::core)
  include(${CMAKE_CURRENT_LIST_DIR}/moteTargets.cmake)
  target_link_libraries(mote::core INTERFACE glm::glm)
endif()

foreach(mote_component IN LISTS mote_FIND_COMPONENTS)
  if(mote_FIND_REQUIRED_${mote_component} AND NOT TARGET mote::${mote_component})
    set(mote_FOUND FALSE)
    set(mote_NOT_FOUND_MESSAGE "this installation has no mote::${mote_component}")
  endif()
endforeach()
