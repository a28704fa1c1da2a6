find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# The players, and the judge of what they were told.
add_library(system_judge STATIC audit.cpp bot.cpp)
phalanx_defaults(system_judge)
target_include_directories(system_judge PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(system_judge PUBLIC phalanx::client phalanx::proto fmt::fmt)

file(GLOB sources CONFIGURE_DEPENDS seeded/*.cpp)
phalanx_test(system ${sources})
target_include_directories(system_test PRIVATE ${PROJECT_SOURCE_DIR}/server/src)
target_link_libraries(system_test PRIVATE system_judge phalanx::store)

file(GLOB sources CONFIGURE_DEPENDS processes/*.cpp)
phalanx_test(processes ${sources})
target_include_directories(processes_test PRIVATE ${PROJECT_SOURCE_DIR}/tools/src)
target_link_libraries(processes_test PRIVATE system_judge phalanx::http phalanx::tools nlohmann_json::nlohmann_json)
target_compile_definitions(processes_test PRIVATE PHALANX_PROGRAM="$<TARGET_FILE:phalanx>")
add_dependencies(processes_test phalanx)
