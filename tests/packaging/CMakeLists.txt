add_test(NAME public_includes COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/public_includes.cmake)

# Outside projects that use Mote in every way that it is offered. They need a complete, native build.
if(NOT MOTE_PROGRAM OR NOT MOTE_INSTALL OR CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(stage install find_package pkg_config deb subproject fetch_content clash_static clash_shared)
  add_test(NAME packaging_${stage} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/outside.sh ${stage} ${PROJECT_BINARY_DIR})
  set_tests_properties(packaging_${stage} PROPERTIES
    LABELS packaging ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
endforeach()

set_tests_properties(packaging_install PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(packaging_find_package packaging_pkg_config packaging_clash_static
                     PROPERTIES FIXTURES_REQUIRED installed)
# This one compiles the libraries again, as shared ones, so it starts first.
set_tests_properties(packaging_fetch_content PROPERTIES FIXTURES_SETUP shared COST 1000)
set_tests_properties(packaging_clash_shared PROPERTIES FIXTURES_REQUIRED shared)
