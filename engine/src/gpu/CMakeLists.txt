target_sources(mote_gl PRIVATE device.cpp capacity_bounds.cpp gpu_backend.cpp gpu_extractor.cpp gpu_memory.cpp gpu_pools.cpp gpu_step.cpp
                               inputs.cpp late_bounds.cpp layout.cpp readback.cpp shaders.cpp sorter.cpp timer.cpp
                               ../lanes/glsl.cpp ../lanes/graph.cpp)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/gpu/*)
mote_embed(mote_gl compute ${shaders})
