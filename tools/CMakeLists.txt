find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB viewer_sources src/view/*.cpp src/recording_file.cpp src/viewpoint.cpp)
list(FILTER viewer_sources EXCLUDE REGEX "/view\\.cpp$")
list(REMOVE_ITEM sources ${viewer_sources})
add_subdirectory(viewer)

phalanx_library(tools ${sources})
target_compile_definitions(phalanx_tools PRIVATE PHALANX_VERSION="${PROJECT_VERSION}")
target_link_libraries(phalanx_tools
  PUBLIC phalanx::sim
  PRIVATE phalanx::client phalanx::content phalanx::machine phalanx::proto phalanx::sample phalanx::server phalanx_viewer
    ${CSV_LIBRARY} CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json phalanx::http tomlplusplus::tomlplusplus)

phalanx_program(phalanx main.cpp)
target_link_libraries(phalanx PRIVATE phalanx::tools)
