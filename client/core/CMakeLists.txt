file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
phalanx_library(client_core ${sources})
target_link_libraries(phalanx_client_core PUBLIC phalanx::sim PRIVATE phalanx::wire)
