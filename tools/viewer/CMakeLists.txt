# The replay viewer but for its command line. The page's files go into it as text, so that building and
# running it need neither Node nor a network.
find_package(OpenSSL REQUIRED)

# embed_page(FUNCTION FILE...) writes FUNCTION.cpp.
function(embed_page function)
  add_custom_command(
    OUTPUT ${function}.cpp
    COMMAND ${CMAKE_COMMAND} "-Dfiles=${ARGN}" -Dfunction=${function} -Doutput=${function}.cpp -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake
    DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake
    COMMENT "Embedding ${function}"
    VERBATIM)
  set_source_files_properties(${function}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()

file(GLOB page CONFIGURE_DEPENDS page/*.html page/*.css page/*.js)
embed_page(viewer_files ${page})

add_library(phalanx_viewer STATIC ${viewer_sources} viewer_files.cpp)
phalanx_defaults(phalanx_viewer)
set_target_properties(phalanx_viewer PROPERTIES EXPORT_NAME viewer)
target_include_directories(phalanx_viewer PRIVATE ../src ../src/view)
target_link_libraries(phalanx_viewer PRIVATE phalanx::client phalanx::content phalanx::proto phalanx::server
  nlohmann_json::nlohmann_json OpenSSL::Crypto phalanx::http)
