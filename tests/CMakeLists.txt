function(mote_add_test_program target)
  add_executable(${target} ${ARGN})
  mote_configure(${target})
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>) # Halves the time to compile.
  target_link_libraries(${target} PRIVATE GTest::gmock GTest::gtest_main rapidcheck glm::glm)
endfunction()

# It has no tests, and is there for the header that all suites share.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
mote_add_test_program(mote_test_headers ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_precompile_headers(mote_test_headers PRIVATE support/precompiled.hpp)

# One executable, and one CTest test, for a folder of tests.
function(mote_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  mote_add_test_program(${name}_tests ${arg_SOURCES})
  target_precompile_headers(${name}_tests REUSE_FROM mote_test_headers)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_tests PRIVATE MOTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${arg_LIBRARIES})
  mote_use_internals(${name}_tests PRIVATE core random)
  add_test(NAME ${name} COMMAND ${name}_tests)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
