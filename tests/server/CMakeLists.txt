file(GLOB sources CONFIGURE_DEPENDS *.cpp)
phalanx_test(server ${sources})
target_link_libraries(server_test PRIVATE phalanx::server phalanx::sample)

add_test(NAME server.TheProgramsWorkTogether
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/programs.sh $<TARGET_FILE:phalanx> $<TARGET_FILE:phalanx-client>
    ${PROJECT_SOURCE_DIR}/tests)
set_tests_properties(server.TheProgramsWorkTogether PROPERTIES TIMEOUT 300)
