mote_add_tests(cpu SOURCES radix_sort_test.cpp LIBRARIES mote_core)
