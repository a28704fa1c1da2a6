# What a match does with a scenario once it has been read. It is all that a client's build has of this folder.
file(GLOB scenario_sources CONFIGURE_DEPENDS src/scenario/*.cpp)
phalanx_library(scenario ${scenario_sources})
target_link_libraries(phalanx_scenario PUBLIC phalanx::sim)
if(NOT PHALANX_SERVER)
  return()
endif()

find_package(tomlplusplus REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(REMOVE_ITEM sources ${scenario_sources})
phalanx_library(content ${sources})
target_link_libraries(phalanx_content
  PUBLIC phalanx::scenario
  PRIVATE tomlplusplus::tomlplusplus ICU::uc ${CSV_LIBRARY}
    nlohmann_json::nlohmann_json OpenSSL::Crypto pugixml::pugixml phalanx::zstd ZLIB::ZLIB)

# The build tree has the layout of an installation, so the programs find the packs in one way.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/phalanx)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/packs ${PROJECT_BINARY_DIR}/share/phalanx/packs SYMBOLIC)
