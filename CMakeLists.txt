cmake_minimum_required(VERSION 3.25)
project(phalanx VERSION 0.1.0 DESCRIPTION "An authoritative lockstep battle server" LANGUAGES CXX)

option(PHALANX_SERVER "Build the server and the tools, and not only the client" ${PROJECT_IS_TOP_LEVEL})
option(PHALANX_TESTS "Build the tests and examples, which need the server" ${PROJECT_IS_TOP_LEVEL})
option(PHALANX_FUZZERS "Build the libFuzzer targets (needs Clang)" OFF)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
include(cmake/Targets.cmake)

# Of content and server, a client's build has only what a local battle needs.
set(layers sim proto recording content server client)
if(PHALANX_SERVER)
  list(APPEND layers machine http client-sample tools)
endif()
foreach(layer IN LISTS layers)
  add_subdirectory(${layer})
endforeach()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()

# The sanitizers' builds optimise only where their tests spend time. The rest would take longer to compile than to run.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  target_compile_options(phalanx_sim PRIVATE -O1)
  target_compile_options(phalanx_wire PRIVATE -O1)
  target_compile_options(phalanx_recording PRIVATE -O1)
endif()

if(PHALANX_TESTS AND PHALANX_SERVER)
  enable_language(C)
  enable_testing()
  add_subdirectory(examples/own-game)
  phalanx_defaults(own-game)
  phalanx_defaults(own-game-client)
  add_subdirectory(tests)
endif()
