# server_part(disk disk) makes phalanx::disk from src/disk.
function(server_part name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${folder}/*.cpp)
  phalanx_library(${name} ${sources})
endfunction()

# The logic, which has no sockets, clocks, threads or files. It is all that a client's build has of this folder.
server_part(match_logic match)
target_link_libraries(phalanx_match_logic PUBLIC phalanx::scenario phalanx::proto PRIVATE OpenSSL::Crypto)
if(NOT PHALANX_SERVER)
  return()
endif()

find_package(cpp-jwt REQUIRED)
find_package(CURL 7.88 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(wslay REQUIRED)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

# The logic with its reports of desyncs, and with the readers of scenarios.
server_part(match reports)
target_link_libraries(phalanx_match PUBLIC phalanx::content phalanx::match_logic PRIVATE nlohmann_json::nlohmann_json)

server_part(disk disk)
target_link_libraries(phalanx_disk PUBLIC phalanx::proto Threads::Threads)

server_part(store store)
target_link_libraries(phalanx_store PUBLIC phalanx::disk phalanx::match PRIVATE nlohmann_json::nlohmann_json)

server_part(tokens tokens)
target_link_libraries(phalanx_tokens
  PUBLIC phalanx::match PRIVATE cpp-jwt::cpp-jwt nlohmann_json::nlohmann_json OpenSSL::Crypto)

server_part(tls tls)
target_link_libraries(phalanx_tls PUBLIC phalanx::disk PRIVATE OpenSSL::SSL)

server_part(admin admin)
target_link_libraries(phalanx_admin
  PUBLIC phalanx::store phalanx::tls phalanx::tokens
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json OpenSSL::SSL phalanx::http)
include(src/admin/embed.cmake)

server_part(agones agones)
target_link_libraries(phalanx_agones PRIVATE nlohmann_json::nlohmann_json phalanx::http Threads::Threads)

server_part(delivery delivery)
target_link_libraries(phalanx_delivery
  PUBLIC phalanx::store PRIVATE CURL::libcurl fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto)

server_part(server shell)
target_link_libraries(phalanx_server
  PUBLIC phalanx::match phalanx::admin phalanx::machine
  PRIVATE phalanx::agones phalanx::delivery phalanx::disk phalanx::http nlohmann_json::nlohmann_json OpenSSL::SSL
    PkgConfig::prometheus spdlog::spdlog Threads::Threads wslay)
