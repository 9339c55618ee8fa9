mote_add_tests(effect SOURCES assets_test.cpp checking_test.cpp editor_test.cpp reading_test.cpp writing_test.cpp
  LIBRARIES mote_generated_effects JPEG::JPEG)
