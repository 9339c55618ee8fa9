add_subdirectory(mote)

add_subdirectory(examples/adventure)
mote_configure(adventure)
