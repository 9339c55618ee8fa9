# The first links no OpenGL, as a server's binding would not.
mote_add_tests(c SOURCES effect_test.cpp random_test.cpp world_test.cpp LIBRARIES mote::core)
if(MOTE_GL)
  mote_add_tests(c_gl SOURCES gl_test.cpp LIBRARIES mote_headless)
endif()
