mote_add_library(random)
add_subdirectory(src/lanes)
add_subdirectory(src/random)

mote_add_library(core)
# A fetched GLM cannot be exported, so moteConfig.cmake adds it to the installed target.
target_link_libraries(mote_core PUBLIC mote_random $<BUILD_INTERFACE:glm::glm>)
add_subdirectory(src/effect)
add_subdirectory(src/kernels)
add_subdirectory(src/cpu)
add_subdirectory(src/world)

if(MOTE_GL)
  mote_add_library(gl)
  target_link_libraries(mote_gl PUBLIC mote_core)
  add_subdirectory(src/gl)
  add_subdirectory(src/gpu)
  add_subdirectory(src/render)
  if(MOTE_PROGRAM OR MOTE_TESTS OR MOTE_BENCHMARKS)
    add_subdirectory(src/headless)
  endif()
endif()

add_subdirectory(src/c)
