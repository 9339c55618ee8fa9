#   cmake --preset fuzz && cmake --build build-fuzz --target effect_fuzzer seed_fuzzer
#   mkdir -p build-fuzz/corpus && cp demos/effects/*.toml tests/effect/*.toml build-fuzz/corpus
#   build-fuzz/bin/effect_fuzzer build-fuzz/corpus -max_total_time=600 -malloc_limit_mb=1024
#   build-fuzz/bin/seed_fuzzer -dict=tests/fuzz/seed.dict -max_total_time=60
option(MOTE_FUZZ "Link the libFuzzer targets; the fuzz preset has the flags that they need" OFF)

foreach(name effect seed)
  if(MOTE_FUZZ)
    add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else() # Still compiled, so that it keeps up with the API.
    add_library(${name}_fuzzer OBJECT ${name}_fuzzer.cpp)
  endif()
  mote_configure(${name}_fuzzer)
endforeach()
target_link_libraries(effect_fuzzer PRIVATE mote_core)
target_link_libraries(seed_fuzzer PRIVATE mote_random)
