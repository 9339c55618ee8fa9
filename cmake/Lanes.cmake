# The instruction sets of the target's CPU family. engine/src/lanes/dispatch.hpp names the same ones.
set(MOTE_ISAS scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND MOTE_ISAS sse2 avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  list(APPEND MOTE_ISAS neon)
endif()

# Compiles the sources once for each instruction set and adds the objects to `target`.
# Inside them, lanes/native.hpp names the lane type.
function(mote_add_lane_sources target)
  set(flags_avx2 -mavx2 -mbmi -mpopcnt -mf16c)
  set(flags_avx512 ${flags_avx2} -mfma -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl)
  # A kernel is fast only as one function with its lanes in registers. GCC would leave structs of several
  # vectors in memory, and Clang's `flatten` goes only one call deep.
  set(flags_GNU --param=early-inlining-insns=100000 --param=sra-max-scalarization-size-Ospeed=4096
                --param=dse-max-object-size=4096 -fno-trapping-math)
  set(flags_Clang "SHELL:-mllvm -inline-threshold=100000")
  set(flags_AppleClang ${flags_Clang})
  # With 16 registers, constants do not stay in them. GCC would build an integer one anew from a general
  # register each time, where one load does. This is its own setting for older AMD processors.
  set(flags_GNU_avx2 -mtune-ctrl=^inter_unit_moves_to_vec)
  foreach(isa IN LISTS MOTE_ISAS)
    set(objects ${target}_${isa})
    add_library(${objects} OBJECT ${ARGN})
    mote_configure(${objects})
    target_include_directories(${objects} PRIVATE ${PROJECT_SOURCE_DIR}/engine/include)
    target_link_libraries(${objects} PRIVATE headers::xsimd glm::glm)
    target_compile_definitions(${objects} PRIVATE MOTE_ISA=${isa})
    target_compile_options(${objects} PRIVATE ${flags_${isa}} ${flags_${CMAKE_CXX_COMPILER_ID}}
                                              ${flags_${CMAKE_CXX_COMPILER_ID}_${isa}} -Wno-psabi)
    if(flags_${isa})
      # Without inlining, these objects would hold their own copies of shared inline functions, and the
      # linker might hand one to a CPU that cannot run it.
      target_compile_options(${objects} PRIVATE $<$<NOT:$<CONFIG:Release>>:$<IF:$<CONFIG:Debug,>,-O1,-O2>>)
      if(MINGW) # GCC does not align the Windows stack beyond 16 bytes.
        target_compile_options(${objects} PRIVATE -Wa,-muse-unaligned-vector-move)
      endif()
    endif()
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
  endforeach()
endfunction()
