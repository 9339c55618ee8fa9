# Every third-party library. An installed one is taken first; otherwise a pinned release is fetched.
# The benchmarks' yardsticks are optional, and bench/CMakeLists.txt looks for those.
include(FetchContent)

# Populates ${name}_SOURCE_DIR with a release from GitHub, and builds none of it.
macro(mote_fetch name repository release)
  message(STATUS "${name} is not installed; fetching ${repository} ${release}")
  FetchContent_Declare(${name} URL https://github.com/${repository}/archive/${release}.tar.gz SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
endmacro()

# A library that is used as headers alone becomes the target headers::<name>. Whoever links Mote needs none of them.
function(mote_require_headers name header repository release)
  find_path(MOTE_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name})
  set(folder ${MOTE_${name}_INCLUDE_DIR})
  if(NOT folder)
    mote_fetch(${name} ${repository} ${release})
    set(folder ${${name}_SOURCE_DIR})
    if(EXISTS ${folder}/include)
      string(APPEND folder /include)
    endif()
  endif()
  add_library(headers::${name} INTERFACE IMPORTED)
  target_include_directories(headers::${name} INTERFACE ${folder})
endfunction()

# A library with a CMake package, which supplies `target`. Further arguments are options of its build
# to turn off.
function(mote_require_package name target repository release)
  if(NOT TARGET ${target})
    find_package(${name} QUIET)
  endif()
  if(NOT TARGET ${target})
    mote_fetch(${name} ${repository} ${release})
    string(TOLOWER ${name} lower)
    set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # Lets these variables stand in for its options.
    set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
    set(BUILD_SHARED_LIBS OFF)
    foreach(option IN LISTS ARGN)
      set(${option} OFF)
    endforeach()
    add_subdirectory(${${lower}_SOURCE_DIR} ${${lower}_BINARY_DIR} EXCLUDE_FROM_ALL SYSTEM)
  endif()
endfunction()

# imgui::imgui, with its GLFW and OpenGL 3 back ends. ImGui has no build of its own, so packagers differ.
function(mote_require_imgui)
  find_package(imgui CONFIG QUIET)
  if(TARGET imgui::imgui)
    return()
  endif()
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(imgui QUIET IMPORTED_TARGET imgui)
  endif()
  add_library(imgui::imgui INTERFACE IMPORTED)
  if(TARGET PkgConfig::imgui)
    set(folder ${imgui_INCLUDEDIR})
    target_link_libraries(imgui::imgui INTERFACE PkgConfig::imgui glfw)
  else()
    mote_fetch(imgui ocornut/imgui v1.92.8)
    set(folder ${imgui_SOURCE_DIR})
    set(sources imgui imgui_draw imgui_tables imgui_widgets misc/cpp/imgui_stdlib backends/imgui_impl_glfw
                backends/imgui_impl_opengl3)
    list(TRANSFORM sources REPLACE "(.+)" "${folder}/\\1.cpp")
    add_library(mote_imgui STATIC ${sources})
    target_include_directories(mote_imgui PRIVATE ${folder})
    target_link_libraries(mote_imgui PUBLIC glfw ${CMAKE_DL_LIBS})
    target_include_directories(imgui::imgui INTERFACE ${folder} ${folder}/misc/cpp)
    target_link_libraries(imgui::imgui INTERFACE mote_imgui)
  endif()
  target_include_directories(imgui::imgui INTERFACE ${folder}/backends)
endfunction()

mote_require_package(glm glm::glm g-truc/glm 1.0.3 GLM_BUILD_LIBRARY)
mote_require_headers(xsimd xsimd/xsimd.hpp xtensor-stack/xsimd 14.2.0)
mote_require_headers(tomlplusplus toml++/toml.h marzer/tomlplusplus v3.4.0)
mote_require_headers(stb stb_image.h nothings/stb 8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55)
mote_require_headers(tinyobjloader tiny_obj_loader.h tinyobjloader/tinyobjloader v2.0.0rc13)

# Every system's package manager has these three, and they are not fetched.
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/Utf8proc.cmake)

if(MOTE_GL)
  find_program(MOTE_GLAD glad DOC "The glad 2 generator")
  if(NOT MOTE_GLAD) # The fetched generator needs Python with Jinja2.
    mote_fetch(glad Dav1dde/glad v2.0.8)
    find_package(Python3 REQUIRED)
    set(MOTE_GLAD ${CMAKE_COMMAND} -E env PYTHONPATH=${glad_SOURCE_DIR} ${Python3_EXECUTABLE} -m glad)
  endif()
endif()

if(MOTE_PROGRAM)
  mote_require_package(fmt fmt::fmt fmtlib/fmt 12.2.0)
  mote_require_package(TBB TBB::tbb uxlfoundation/oneTBB v2023.1.0 TBB_TEST TBB_STRICT)
  mote_require_headers(nlohmann_json nlohmann/json.hpp nlohmann/json v3.12.0)
  mote_require_headers(cli11 CLI/CLI.hpp CLIUtils/CLI11 v2.7.2)
  mote_require_package(glfw3 glfw glfw/glfw 3.5.1 GLFW_BUILD_DOCS GLFW_BUILD_WAYLAND GLFW_INSTALL)
  mote_require_imgui()
  find_file(MOTE_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF
            DOC "The font of plots" NO_CMAKE_FIND_ROOT_PATH)
  if(NOT MOTE_FONT) # Only the release has it; the repository holds its sources.
    FetchContent_Declare(dejavu
      URL https://github.com/dejavu-fonts/dejavu-fonts/releases/download/version_2_37/dejavu-sans-ttf-2.37.zip)
    FetchContent_MakeAvailable(dejavu)
    set(MOTE_FONT ${dejavu_SOURCE_DIR}/ttf/DejaVuSans.ttf)
  endif()
endif()

if(MOTE_TESTS)
  mote_require_package(GTest GTest::gmock google/googletest v1.18.0 INSTALL_GTEST)
  mote_require_headers(random123 Random123/philox.h DEShawResearch/random123 v1.14.0)
  mote_require_package(rapidcheck rapidcheck emil-e/rapidcheck ff6af6fc683159deb51c543b065eba14dfcf329b)
endif()
