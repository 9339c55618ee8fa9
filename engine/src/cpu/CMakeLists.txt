target_sources(mote_core PRIVATE cpu_backend.cpp cpu_pools.cpp event_sink.cpp extractor.cpp pool.cpp radix_sort.cpp)
mote_add_lane_sources(mote_core read_kernels.cpp step_kernels.cpp)
