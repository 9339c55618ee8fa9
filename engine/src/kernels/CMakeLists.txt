target_sources(mote_core PRIVATE pack.cpp plan.cpp)
