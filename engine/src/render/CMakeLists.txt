target_sources(mote_gl PRIVATE assets.cpp draw_state.cpp noise.cpp batch_renderer.cpp programs.cpp renderer.cpp
                               resident_chunks.cpp resident_sources.cpp stream_buffer.cpp traced_appearance.cpp view.cpp)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/draw/*)
mote_embed(mote_gl draw_shaders ${shaders})
