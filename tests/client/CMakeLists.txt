file(GLOB sources CONFIGURE_DEPENDS *.cpp)
phalanx_test(client ${sources})
target_link_libraries(client_test PRIVATE phalanx::server phalanx::sample)
