target_sources(mote_core PRIVATE birth_queue.cpp control.cpp host_fields.cpp parameters.cpp reading.cpp schedule.cpp
                                 source.cpp timetable.cpp transform.cpp troupe.cpp troupe_step.cpp world.cpp)
