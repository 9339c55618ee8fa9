# glad's table of OpenGL functions, generated from the registry that comes with it.
set(glad_dir ${PROJECT_BINARY_DIR}/generated/glad)
add_custom_command(
  OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
  COMMAND ${MOTE_GLAD} --quiet --reproducible --api gl:core=4.3 --extensions= --out-path ${glad_dir} c --mx
  COMMENT "Generating glad"
  VERBATIM)
add_custom_target(mote_glad_sources DEPENDS ${glad_dir}/src/gl.c)

# For whatever includes the headers of this folder.
add_library(mote_glad INTERFACE)
add_dependencies(mote_glad mote_glad_sources)
add_dependencies(mote_generated mote_glad_sources)
target_include_directories(mote_glad SYSTEM INTERFACE ${glad_dir}/include ${glad_dir})

target_link_libraries(mote_gl PRIVATE $<BUILD_INTERFACE:mote_glad>)
target_sources(mote_gl PRIVATE context.cpp glad.c objects.cpp program.cpp state.cpp uniforms.cpp)
