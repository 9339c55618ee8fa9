mote_add_tests(lanes SOURCES math_test.cpp LIBRARIES mote_core)
