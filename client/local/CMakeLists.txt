file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
phalanx_library(local ${sources})
target_link_libraries(phalanx_local PUBLIC phalanx::client PRIVATE phalanx::match_logic)
