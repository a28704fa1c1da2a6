find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(tomlplusplus REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB viewer_sources src/view/*.cpp src/recording_file.cpp src/viewpoint.cpp)
list(FILTER viewer_sources EXCLUDE REGEX "/view\\.cpp$")
list(REMOVE_ITEM sources ${viewer_sources})
add_subdirectory(viewer)

# esbuild joins the game's page with the TypeScript client and the viewer's drawing. It needs no Node.
find_program(ESBUILD esbuild REQUIRED)
file(GLOB_RECURSE game_scripts CONFIGURE_DEPENDS play/page/*.ts viewer/page/*.js ../client/typescript/src/*.ts)
file(GLOB game_page CONFIGURE_DEPENDS play/page/*.html play/page/*.css)
add_custom_command(
  OUTPUT game.js
  COMMAND ${ESBUILD} ${CMAKE_CURRENT_SOURCE_DIR}/play/page/main.ts --bundle --format=esm --target=es2022 --external:zstddec
    --outfile=${CMAKE_CURRENT_BINARY_DIR}/game.js --log-level=error
  DEPENDS ${game_scripts} play/tsconfig.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Bundling the game's page"
  VERBATIM)
embed_page(game_files ${game_page} ${CMAKE_CURRENT_BINARY_DIR}/game.js)

phalanx_library(tools ${sources} game_files.cpp)
target_compile_definitions(phalanx_tools PRIVATE PHALANX_VERSION="${PROJECT_VERSION}")
target_link_libraries(phalanx_tools
  PUBLIC phalanx::sim
  PRIVATE phalanx::client phalanx::content phalanx::machine phalanx::proto phalanx::sample phalanx::server phalanx_viewer
    ${CSV_LIBRARY} CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto phalanx::http tomlplusplus::tomlplusplus)

phalanx_program(phalanx main.cpp)
target_link_libraries(phalanx PRIVATE phalanx::tools)
