cmake_minimum_required(VERSION 3.25)
project(game CXX)

include(FetchContent)
FetchContent_Declare(phalanx GIT_REPOSITORY ${PHALANX_URL} GIT_TAG ${PHALANX_TAG})
FetchContent_MakeAvailable(phalanx)

add_executable(game ../cpp/game.cpp)
target_link_libraries(game PRIVATE phalanx::client)
