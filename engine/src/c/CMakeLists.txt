# Each part of the C API is in the library that it wraps.
target_sources(mote_random PRIVATE call.cpp random.cpp)
target_compile_definitions(mote_random PRIVATE MOTE_VERSION="${PROJECT_VERSION}")
target_sources(mote_core PRIVATE effect.cpp instance_data.cpp instances.cpp host_fields.cpp world.cpp)
if(MOTE_GL)
  target_sources(mote_gl PRIVATE gpu.cpp renderer.cpp)
endif()
