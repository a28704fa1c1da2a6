find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
phalanx_library(client ${sources})
target_link_libraries(phalanx_client
  PUBLIC phalanx::sim
  PRIVATE phalanx::proto OpenSSL::SSL Threads::Threads)

add_subdirectory(c)
