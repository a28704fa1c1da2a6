find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# Only `./dev bench` builds it, so that no other build needs libtcod.
phalanx_program(bench-maps EXCLUDE_FROM_ALL generated_maps.cpp main.cpp queries.cpp scenarios.cpp)
target_compile_definitions(bench-maps PRIVATE PHALANX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(bench-maps PRIVATE phalanx::content fmt::fmt nlohmann_json::nlohmann_json tcod)
