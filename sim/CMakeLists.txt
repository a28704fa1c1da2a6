file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
phalanx_library(sim ${sources})
target_include_directories(phalanx_sim SYSTEM PRIVATE ${PHALANX_XXHASH_INCLUDE_DIR})
if(NOT MSVC)
  # Its loops over columns are written for the vectoriser, which g++ 12 barely runs at -O2.
  target_compile_options(phalanx_sim PRIVATE $<$<CONFIG:Release>:-O3>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # In a large file g++ soon stops inlining, even the accessors in those loops.
  target_compile_options(phalanx_sim PRIVATE $<$<CONFIG:Release>:--param=inline-unit-growth=150>)
endif()
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  # Most of the tests' time is spent here, and the rest builds quicker as it is.
  target_compile_options(phalanx_sim PRIVATE -O1)
endif()
