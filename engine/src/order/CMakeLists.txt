target_sources(mote_core PRIVATE cutter.cpp file_order.cpp merger.cpp)
