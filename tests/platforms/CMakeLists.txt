phalanx_program(platforms-pack pack.cpp)
target_link_libraries(platforms-pack PRIVATE phalanx::content phalanx::machine)

# one-hash.sh builds this itself for each platform. It stands here for the linter.
phalanx_program(platforms-play play.cpp)
target_link_libraries(platforms-play PRIVATE phalanx::sim)

set_target_properties(platforms-pack platforms-play PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
set_target_properties(platforms-play PROPERTIES EXCLUDE_FROM_ALL ON)
