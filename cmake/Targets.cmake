# Writes every generated source and header, for tools that read the code without building it.
add_custom_target(mote_generated)

# Gives one of Mote's own targets its language level, warnings and arithmetic. All of it is private:
# nothing reaches a project that links Mote.
function(mote_configure target)
  target_compile_features(${target} PRIVATE cxx_std_23)
  set_target_properties(${target} PROPERTIES C_STANDARD 23 CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF
                                             POSITION_INDEPENDENT_CODE ON
                                             C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON
                                             COMPILE_WARNING_AS_ERROR ${MOTE_WARNINGS_AS_ERRORS})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
  # Designated initialisers leave out fields on purpose: every setting has a default.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
  # A switch that misses an enumerator is an error in every build, so those over kinds have no default.
  target_compile_options(${target} PRIVATE -Werror=switch)
  # The same bits everywhere: no fused multiply-add, and no fast-math inherited from a parent project.
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
endfunction()

# For a target with many sources.
function(mote_precompile target)
  target_precompile_headers(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp>)
endfunction()

# Declares the library mote_<name>, known to users as mote::<name>.
function(mote_add_library name)
  add_library(mote_${name})
  add_library(mote::${name} ALIAS mote_${name})
  mote_configure(mote_${name})
  set_target_properties(mote_${name} PROPERTIES EXPORT_NAME ${name} VERSION ${PROJECT_VERSION}
                                                SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  # The public headers keep to C++20 and C99, so that a host need not change its own language level.
  target_compile_features(mote_${name} PUBLIC cxx_std_20)
  target_include_directories(mote_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/engine/include>)
  if(BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    target_link_options(mote_${name} PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map
                                             LINKER:--exclude-libs,ALL LINKER:--no-undefined)
  endif()
endfunction()

# A shared library exports only its API. So a target that uses more of the libraries that are named, takes its own
# copy of that from an archive. They have no mutable globals to share. `scope` is PRIVATE or PUBLIC.
function(mote_use_internals target scope)
  if(NOT BUILD_SHARED_LIBS OR WIN32) # A DLL exports all.
    return()
  endif()
  foreach(name IN LISTS ARGN)
    if(NOT TARGET mote_${name}_internals)
      add_library(mote_${name}_internals STATIC $<TARGET_OBJECTS:mote_${name}>)
      set_target_properties(mote_${name}_internals PROPERTIES LINKER_LANGUAGE CXX)
      target_link_libraries(mote_${name}_internals INTERFACE $<TARGET_PROPERTY:mote_${name},LINK_LIBRARIES>)
    endif()
    target_link_libraries(${target} ${scope} $<BUILD_INTERFACE:mote_${name}_internals>)
  endforeach()
endfunction()
