find_package(Threads REQUIRED)
mote_add_tests(determinism SOURCES golden_test.cpp LIBRARIES mote_core Threads::Threads)

if("avx2" IN_LIST MOTE_ISAS)
  foreach(isa avx2 avx512)
    add_test(NAME ${isa}_shares_no_code
             COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DISA=${isa}
                     "-DOBJECTS=$<TARGET_OBJECTS:mote_core_${isa}>;$<TARGET_OBJECTS:mote_random_${isa}>"
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/shared_code.cmake)
  endforeach()
endif()
