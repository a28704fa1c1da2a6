find_package(Boost 1.81 REQUIRED CONFIG)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
phalanx_library(client ${sources})
target_link_libraries(phalanx_client
  PUBLIC phalanx::client_core
  PRIVATE $<BUILD_INTERFACE:Boost::headers> OpenSSL::SSL Threads::Threads)
