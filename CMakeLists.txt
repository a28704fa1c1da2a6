cmake_minimum_required(VERSION 3.25)
project(phalanx VERSION 0.1.0 LANGUAGES CXX)

option(PHALANX_TESTS "Build the tests, benchmarks and examples" ${PROJECT_IS_TOP_LEVEL})
option(PHALANX_FUZZERS "Build the libFuzzer targets (needs Clang)" OFF)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
include(cmake/Targets.cmake)

foreach(layer sim machine content proto client server client-sample tools)
  add_subdirectory(${layer})
endforeach()

# The sanitizers' builds optimise only where their tests spend time. The rest would take longer to compile than to run.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  target_compile_options(phalanx_sim PRIVATE -O1)
  target_compile_options(phalanx_proto PRIVATE -O1)
endif()

if(PHALANX_TESTS)
  enable_testing()
  add_subdirectory(examples/own-game)
  add_subdirectory(tests)
endif()
