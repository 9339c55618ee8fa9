# Fails when an object that was compiled for a wide instruction set has a function that other objects may also
# have. The linker keeps one copy of those, and it might be the one that an older CPU cannot run.
execute_process(COMMAND ${NM} --defined-only ${OBJECTS} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [TW] [^\n]+" functions "${symbols}")
if(NOT functions)
  message(FATAL_ERROR "Found no functions in ${OBJECTS}")
endif()
# A function of its own has the instruction set in its name: as a lane type, or as a value of Isa.
list(FILTER functions EXCLUDE REGEX "[Aa]vx(2|512)|3IsaE[23]E|__clang_call_terminate")
if(functions)
  list(JOIN functions "\n" lines)
  message(FATAL_ERROR "The ${ISA} objects share these functions with the rest of the program:\n${lines}")
endif()
