if(MOTE_PROGRAM)
  mote_add_tests(program
    SOURCES bench_test.cpp dump_test.cpp level_test.cpp output_test.cpp random_test.cpp render_test.cpp
            usage_test.cpp
    LIBRARIES mote_program headers::nlohmann_json)
  target_compile_definitions(program_tests PRIVATE MOTE_PROGRAM_DIR="$<TARGET_FILE_DIR:mote>")
  add_dependencies(program_tests mote adventure)
endif()
