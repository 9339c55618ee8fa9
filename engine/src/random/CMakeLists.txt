target_sources(mote_random PRIVATE choices.cpp draws.cpp generator.cpp seed.cpp tables.cpp)
mote_add_lane_sources(mote_random fills.cpp)
