pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
phalanx_library(sim ${sources})
target_link_libraries(phalanx_sim PRIVATE PkgConfig::xxhash)
