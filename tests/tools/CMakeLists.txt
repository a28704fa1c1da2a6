find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
phalanx_test(tools ${sources})
target_include_directories(tools_test PRIVATE ${PROJECT_SOURCE_DIR}/tools/src)
target_link_libraries(tools_test PRIVATE phalanx::client phalanx::content phalanx::proto phalanx::tools nlohmann_json::nlohmann_json)
target_compile_definitions(tools_test PRIVATE PHALANX_PROGRAM="$<TARGET_FILE:phalanx>")
add_dependencies(tools_test phalanx)

# Every case is a test of its own. What cases share goes in a folder called rules.
set(cases_dir ${PROJECT_SOURCE_DIR}/tests/cases)
file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE ${cases_dir} ${cases_dir}/*.toml)
list(FILTER cases EXCLUDE REGEX "(^|/)rules/")
foreach(case IN LISTS cases)
  add_test(NAME cases.${case} COMMAND phalanx test ${cases_dir}/${case})
  set_tests_properties(cases.${case} PROPERTIES TIMEOUT 300)
endforeach()
