find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
phalanx_test(local ${sources})
target_link_libraries(local_test PRIVATE phalanx::local phalanx::match nlohmann_json::nlohmann_json)
target_compile_definitions(local_test PRIVATE PHALANX_PROGRAM="$<TARGET_FILE:phalanx>")
add_dependencies(local_test phalanx)
