if(MOTE_GL)
  mote_add_tests(gpu SOURCES backend_test.cpp shader_test.cpp LIBRARIES mote_simulation_fixture mote_generated_effects)
  mote_add_tests(traced SOURCES traced_cases.cpp traced_test.cpp LIBRARIES mote_headless)
endif()
