find_package(Boost 1.81 REQUIRED CONFIG)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)

# Beast compiles slowly, so only these sources include it.
phalanx_library(http src/client.cpp src/local_user.cpp src/server.cpp src/upgrade.cpp)
target_link_libraries(phalanx_http PUBLIC phalanx::sim PRIVATE $<BUILD_INTERFACE:Boost::headers> OpenSSL::SSL Threads::Threads)
