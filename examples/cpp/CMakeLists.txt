cmake_minimum_required(VERSION 3.25)
project(game CXX)

find_package(phalanx 0.2 REQUIRED COMPONENTS client)
add_executable(game game.cpp)
target_link_libraries(game PRIVATE phalanx::client)
