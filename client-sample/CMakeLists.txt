find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
phalanx_library(sample ${sources})
target_include_directories(phalanx_sample PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/internal>)
target_compile_definitions(phalanx_sample PRIVATE PHALANX_VERSION="${PROJECT_VERSION}")
target_link_libraries(phalanx_sample
  PUBLIC phalanx::client
  PRIVATE phalanx::content CLI11::CLI11 fmt::fmt ICU::uc nlohmann_json::nlohmann_json)

phalanx_program(phalanx-client main.cpp)
target_link_libraries(phalanx-client PRIVATE phalanx::sample)
