# The replay viewer but for its command line. The page's files go into it as text, so that building and
# running it need neither Node nor a network.
find_package(OpenSSL REQUIRED)

file(GLOB page CONFIGURE_DEPENDS page/*.html page/*.css page/*.js)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-Dfiles=${page}" -Doutput=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${page} embed.cmake
  COMMENT "Embedding the viewer's page"
  VERBATIM)
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(phalanx_viewer STATIC ${viewer_sources} ${embedded})
phalanx_defaults(phalanx_viewer)
set_target_properties(phalanx_viewer PROPERTIES EXPORT_NAME viewer)
target_include_directories(phalanx_viewer PRIVATE ../src ../src/view)
target_link_libraries(phalanx_viewer PRIVATE phalanx::client phalanx::content phalanx::proto phalanx::server
  nlohmann_json::nlohmann_json OpenSSL::Crypto phalanx::http)
