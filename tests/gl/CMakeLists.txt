if(MOTE_GL)
  mote_add_tests(gl SOURCES gl_test.cpp LIBRARIES mote_headless)
  mote_embed(gl_tests gl_test_files CMakeLists.txt)
endif()
