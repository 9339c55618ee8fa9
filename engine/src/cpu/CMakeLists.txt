target_sources(mote_core PRIVATE chunk_store.cpp clump_tracker.cpp cpu_backend.cpp cpu_pools.cpp cpu_step.cpp
                                 event_sink.cpp job_list.cpp lister.cpp extractor.cpp pool.cpp radix_sort.cpp selection.cpp trail_bounds.cpp
                                 view_work.cpp)
mote_add_lane_sources(mote_core read_kernels.cpp step_kernels.cpp substep_kernels.cpp)
