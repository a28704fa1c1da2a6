find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
phalanx_library(server ${sources})
target_link_libraries(phalanx_server
  PUBLIC phalanx::content phalanx::proto
  PRIVATE spdlog::spdlog Threads::Threads)
