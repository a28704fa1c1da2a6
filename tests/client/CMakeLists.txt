find_package(OpenSSL REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
phalanx_test(client ${sources})
target_link_libraries(client_test PRIVATE phalanx::match phalanx::sample OpenSSL::SSL)
