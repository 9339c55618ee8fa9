target_sources(mote_core PRIVATE lineage.cpp make_plan.cpp pack.cpp work.cpp)
