cmake_minimum_required(VERSION 3.25)
project(own-game CXX)

# Within Phalanx's own build the libraries are there already.
if(NOT TARGET phalanx::tools)
  find_package(phalanx 0.2 REQUIRED COMPONENTS tools)
endif()

add_executable(own-game server.cpp)
target_link_libraries(own-game PRIVATE phalanx::tools)

add_executable(own-game-client client.cpp)
target_link_libraries(own-game-client PRIVATE phalanx::sample)
