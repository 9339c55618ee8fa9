# mote_embed(<target> <name> <file>...) lets the target's sources include "embedded/<name>.hpp". There, in
# namespace mote::embedded::<name>, each file is a std::string_view (quad.vert becomes quad_vert), and `files`
# lists them all as pairs of file name and text. The header follows the files at build time.
function(mote_embed target name)
  set(folder ${PROJECT_BINARY_DIR}/generated/${name})
  set(header ${folder}/embedded/${name}.hpp)
  add_custom_command(
    OUTPUT ${header}
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DHEADER=${header} "-DFILES=${ARGN}" -P
            ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Embedding ${name}"
    VERBATIM)
  add_custom_target(mote_embedded_${name} DEPENDS ${header})
  add_dependencies(${target} mote_embedded_${name})
  add_dependencies(mote_generated mote_embedded_${name})
  target_include_directories(${target} PRIVATE ${folder})
endfunction()

# Run as a script, this file writes the header.
if(CMAKE_SCRIPT_MODE_FILE)
  foreach(file IN LISTS FILES)
    cmake_path(GET file FILENAME file_name)
    string(MAKE_C_IDENTIFIER ${file_name} identifier)
    file(SIZE ${file} size)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND texts "inline constexpr std::string_view ${identifier}{\"${bytes}\", ${size}};\n")
    string(APPEND entries "    {\"${file_name}\", ${identifier}},\n")
  endforeach()
  file(WRITE ${HEADER}
    "#pragma once\n#include <string_view>\n#include <utility>\nnamespace mote::embedded::${NAME} {\n${texts}"
    "inline constexpr std::pair<std::string_view, std::string_view> files[] = {\n${entries}};\n}\n")
endif()
