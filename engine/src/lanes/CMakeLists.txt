target_sources(mote_random PRIVATE float_mode.cpp isa.cpp)
