if(MOTE_GL)
  mote_add_tests(
    render
    SOURCES camera_test.cpp color_test.cpp form_test.cpp guest_test.cpp order_test.cpp resident_test.cpp
            shader_test.cpp studio.cpp texture_test.cpp turning_test.cpp
    LIBRARIES mote_headless mote_generated_effects)

  # Apart, because it replaces operator new. ThreadSanitizer allows no other than its own.
  if(NOT CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
    mote_add_tests(render_memory SOURCES memory_test.cpp ../support/allocation_counter.cpp LIBRARIES mote_headless)
  endif()
endif()
