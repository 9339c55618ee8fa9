target_sources(mote_core PRIVATE
  birth_queue.cpp control.cpp detail.cpp draw_planner.cpp effect_group.cpp emission_state.cpp event_reader.cpp
  field_tree.cpp host_fields.cpp memory.cpp migration.cpp parameters.cpp reading.cpp reload.cpp scheduler.cpp sites.cpp
  stepper.cpp timeline.cpp transform.cpp visibility.cpp world.cpp)
