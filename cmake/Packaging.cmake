# cmake --install, find_package(mote), pkg-config and CPack.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(libraries random core)
if(MOTE_GL)
  list(APPEND libraries gl)
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/mote)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
           OUTPUT_VARIABLE bin_to_lib)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE lib_to_include)
# Every installed file finds the others by a relative path, so the prefix can be moved.
set(origin $ORIGIN)
if(APPLE)
  set(origin @loader_path)
endif()

# A C program that links the static libraries must name the C++ runtime itself.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES runtime)
list(TRANSFORM runtime PREPEND -l)
list(JOIN runtime " " runtime)

# Each library needs the one before it. pkg-config knows them as mote-random and so on, and all as mote.
function(mote_install_pc name)
  configure_file(cmake/mote.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

set(link_flags ${runtime})
foreach(library IN LISTS libraries)
  install(TARGETS mote_${library} EXPORT mote INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  set_target_properties(mote_${library} PROPERTIES INSTALL_RPATH ${origin})
  if(library STREQUAL core AND NOT BUILD_SHARED_LIBS)
    string(PREPEND link_flags "-ljpeg -lpng -lutf8proc ")
  endif()
  string(PREPEND link_flags "-lmote_${library} ")
  mote_install_pc(mote-${library})
endforeach()
mote_install_pc(mote)

install(DIRECTORY engine/include/mote TYPE INCLUDE)
install(EXPORT mote NAMESPACE mote:: DESTINATION ${package_dir} FILE moteTargets.cmake)
write_basic_package_version_file(moteConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/moteConfig.cmake cmake/Utf8proc.cmake ${PROJECT_BINARY_DIR}/moteConfigVersion.cmake
        DESTINATION ${package_dir})
install(FILES LICENSE CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
# The notices of the Debian packages whose code or data is compiled in.
foreach(package libxsimd-dev libglm-dev libtomlplusplus-dev libstb-dev libtinyobjloader-dev python3-glad
                libcli11-dev libimgui-dev nlohmann-json3-dev fonts-dejavu-core)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party
          RENAME ${package} OPTIONAL)
endforeach()

if(MOTE_PROGRAM)
  install(TARGETS mote)
  install(DIRECTORY demos/effects DESTINATION ${CMAKE_INSTALL_DATADIR}/mote)
  if(BUILD_SHARED_LIBS)
    set_target_properties(mote PROPERTIES INSTALL_RPATH ${origin}/${bin_to_lib})
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Mote authors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libglm-dev, libjpeg-dev, libpng-dev, libutf8proc-dev")
  include(CPack)
endif()
