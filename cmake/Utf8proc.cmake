# Gives utf8proc::utf8proc. Only its newer versions have a CMake package.
if(NOT TARGET utf8proc::utf8proc)
  find_path(MOTE_UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
  find_library(MOTE_UTF8PROC_LIBRARY utf8proc REQUIRED)
  add_library(utf8proc::utf8proc UNKNOWN IMPORTED)
  set_target_properties(utf8proc::utf8proc PROPERTIES IMPORTED_LOCATION ${MOTE_UTF8PROC_LIBRARY}
                                                      INTERFACE_INCLUDE_DIRECTORIES ${MOTE_UTF8PROC_INCLUDE_DIR})
endif()
