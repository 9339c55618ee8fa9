target_sources(mote_core PRIVATE backend.cpp bounds_estimate.cpp draw_plan.cpp field_search.cpp view_volume.cpp)
