find_package(cpp-jwt REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)

file(GLOB unclaimed CONFIGURE_DEPENDS *.cpp)

# Makes NAME_test from the files whose names begin with one of FILES, and that no earlier program took.
function(server_part_test name)
  cmake_parse_arguments(arg "" "" "FILES;LINKS" ${ARGN})
  list(JOIN arg_FILES "|" stems)
  set(sources ${unclaimed})
  list(FILTER sources INCLUDE REGEX "/(${stems})[^/]*$")
  list(REMOVE_ITEM unclaimed ${sources})
  set(unclaimed ${unclaimed} PARENT_SCOPE)
  phalanx_test(${name} ${sources})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/server/src)
  target_link_libraries(${name}_test PRIVATE ${arg_LINKS} nlohmann_json::nlohmann_json)
endfunction()

server_part_test(disk FILES disk LINKS phalanx::store phalanx::client)
server_part_test(admin FILES admin token results
  LINKS phalanx::admin cpp-jwt::cpp-jwt OpenSSL::SSL phalanx::http)
server_part_test(server FILES tcp shell agones
  LINKS phalanx::server phalanx::agones phalanx::sample OpenSSL::SSL phalanx::http)
server_part_test(websocket FILES websocket LINKS phalanx::server phalanx::client OpenSSL::SSL phalanx::http)
server_part_test(match FILES . LINKS phalanx::match phalanx::client fmt::fmt)

function(shell_test name script)
  add_test(NAME server.${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN} ${PROJECT_SOURCE_DIR}/tests)
  set_tests_properties(server.${name} PROPERTIES TIMEOUT 300)
endfunction()

set(both $<TARGET_FILE:phalanx> $<TARGET_FILE:phalanx-client>)
shell_test(TheProgramsWorkTogether programs.sh ${both})
shell_test(TheComputerTakesTheSeatsThatServeGivesIt computer.sh ${both})
shell_test(ARecordingIsServedToOrdinaryClients screening.sh ${both})
shell_test(AnUnknownOrInvalidSettingIsAnErrorAnd010IsTen strict-settings.sh ${both})
shell_test(SettingsComeFromFlagsThenTheEnvironmentThenAFile settings.sh $<TARGET_FILE:phalanx>)
