mote_add_tests(random SOURCES choice_test.cpp distribution_test.cpp generator_test.cpp seed_test.cpp
                              uniform_test.cpp LIBRARIES mote::random headers::random123)
