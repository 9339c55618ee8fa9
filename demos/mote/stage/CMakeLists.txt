target_sources(mote_program PRIVATE backdrop.cpp blur.cpp camera.cpp shot.cpp stage.cpp target.cpp)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/stage/*)
mote_embed(mote_program stage_shaders ${shaders})
