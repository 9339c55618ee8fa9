if(MOTE_PROGRAM)
  mote_add_tests(stage SOURCES stage_test.cpp LIBRARIES mote_program)
endif()
