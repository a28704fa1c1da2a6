find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
phalanx_test(proto ${sources})
# To forge recordings whose checksums hold, the tests write chunks themselves.
target_include_directories(proto_test PRIVATE ${PROJECT_SOURCE_DIR}/recording/src)
target_link_libraries(proto_test
  PRIVATE phalanx::proto phalanx::content phalanx::tools nlohmann_json::nlohmann_json)
