target_sources(mote_core PRIVATE
  assets.cpp check.cpp effect.cpp fields.cpp files.cpp gizmos.cpp image.cpp jpeg.cpp meshes.cpp obj.cpp pairing.cpp
  png.cpp polygon.cpp reader.cpp records.cpp relations.cpp source_text.cpp splice.cpp srgb.cpp tga_bmp.cpp toml.cpp
  unicode.cpp wording.cpp writer.cpp)

# toml++, stb_image and tinyobjloader are compiled in from their headers, so users of Mote link none of them.
target_link_libraries(mote_core PRIVATE
  $<BUILD_INTERFACE:headers::tomlplusplus> $<BUILD_INTERFACE:headers::stb> $<BUILD_INTERFACE:headers::tinyobjloader>)
# The libraries that read untrusted bytes are linked, so that the system's updates to them reach Mote.
target_link_libraries(mote_core PRIVATE JPEG::JPEG PNG::PNG utf8proc::utf8proc)

# These run once for a small file; more optimisation would only lengthen the build.
set_source_files_properties(reader.cpp records.cpp relations.cpp toml.cpp obj.cpp splice.cpp writer.cpp
  TARGET_DIRECTORY mote_core PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1> SKIP_PRECOMPILE_HEADERS ON)
