target_sources(mote_core PRIVATE draw.cpp viewpoint.cpp)
