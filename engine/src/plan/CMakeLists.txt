target_sources(mote_core PRIVATE pack.cpp make_plan.cpp)
