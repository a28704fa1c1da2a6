cmake_minimum_required(VERSION 3.25)
project(game C)

find_package(phalanx 0.2 REQUIRED COMPONENTS c)
add_executable(game game.c)
target_link_libraries(game PRIVATE phalanx::c)
