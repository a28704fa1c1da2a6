pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
phalanx_library(sim ${sources})
target_link_libraries(phalanx_sim PRIVATE PkgConfig::xxhash)
# Its loops over columns are written for the vectoriser, which g++ 12 barely runs at -O2.
target_compile_options(phalanx_sim PRIVATE $<$<CONFIG:Release>:-O3>)
