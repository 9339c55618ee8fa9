# One suite, run on each back end.
add_library(mote_simulation_fixture STATIC fixture.cpp)
mote_configure(mote_simulation_fixture)
target_include_directories(mote_simulation_fixture PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(mote_simulation_fixture PUBLIC mote_core GTest::gmock)
if(MOTE_GL)
  target_compile_definitions(mote_simulation_fixture PUBLIC MOTE_TEST_GPU)
  target_link_libraries(mote_simulation_fixture PUBLIC mote_headless)
endif()

mote_add_tests(simulation
  SOURCES back_ends.cpp birth_test.cpp children_test.cpp collision_test.cpp control_test.cpp
          culling_test.cpp detail_test.cpp emission_test.cpp host_fields_test.cpp instance_data_test.cpp motion_test.cpp ordering_test.cpp
          property_test.cpp time_test.cpp transform_test.cpp
  LIBRARIES mote_simulation_fixture mote_generated_effects)
# Most of its time is llvmpipe's, compiling shaders that run a few times. It is the longest suite, so it starts early.
set_tests_properties(simulation PROPERTIES COST 900 ENVIRONMENT_MODIFICATION GALLIVM_PERF=set:nopt)

# Apart, because it replaces operator new. ThreadSanitizer allows no other than its own.
if(NOT CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  mote_add_tests(memory SOURCES memory_test.cpp ../support/allocation_counter.cpp
                 LIBRARIES mote_simulation_fixture mote_generated_effects)
endif()
