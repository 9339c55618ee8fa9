if(MOTE_GL)
  mote_add_tests(
    render
    SOURCES camera_test.cpp color_test.cpp form_test.cpp guest_test.cpp order_test.cpp shader_test.cpp
            studio.cpp texture_test.cpp turning_test.cpp
    LIBRARIES mote_headless mote_generated_effects)
endif()
