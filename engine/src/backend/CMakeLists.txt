target_sources(mote_core PRIVATE backend.cpp viewpoint.cpp)
