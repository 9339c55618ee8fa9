if(MOTE_PROGRAM)
  mote_add_tests(viewer SOURCES desktop.cpp document_test.cpp editing_test.cpp walk_test.cpp window_test.cpp
                 LIBRARIES mote_program mote_generated_effects)
  target_compile_definitions(viewer_tests PRIVATE MOTE_PROGRAM_DIR="$<TARGET_FILE_DIR:mote>")
  add_dependencies(viewer_tests mote)
endif()
