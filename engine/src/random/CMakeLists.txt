target_sources(mote_random PRIVATE seed.cpp tables.cpp)
