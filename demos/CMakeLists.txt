add_subdirectory(mote)
