find_package(GTest REQUIRED)
include(GoogleTest)

# The sanitizers' builds have no build type, and run some tests twenty times as long.
set(test_seconds 300)
if(NOT CMAKE_BUILD_TYPE)
  set(test_seconds 1200)
endif()

# phalanx_test(sim SOURCES... ) makes the GoogleTest program sim_test.
function(phalanx_test name)
  phalanx_program(${name}_test ${ARGN})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_test PRIVATE PHALANX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # They spend their time in the libraries, and optimising them would take longer than running them.
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT ${test_seconds})
endfunction()

foreach(layer sim machine content proto client local server delivery tools system viewer play editing platforms bench/maps bench/neighbours)
  add_subdirectory(${layer})
endforeach()
# Mono and a C program cannot load a library that was built for a sanitizer.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_subdirectory(guides)
endif()

add_test(NAME packs.PassTheirOwnTests COMMAND phalanx test ${PROJECT_SOURCE_DIR}/content/packs)
add_test(NAME packs.HaveNoErrorOrWarning COMMAND phalanx check --strict ${PROJECT_SOURCE_DIR}/content/packs)
add_test(NAME released.WhatUsersStoredStillOpens
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/released/still-opens.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(released.WhatUsersStoredStillOpens PROPERTIES TIMEOUT ${test_seconds})
add_test(NAME examples.AGameServesVerifiesAndReplaysWithItsOwnCode
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/examples/own-game.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    ${PROJECT_SOURCE_DIR}/examples/own-game/duel.toml)
set_tests_properties(examples.AGameServesVerifiesAndReplaysWithItsOwnCode PROPERTIES TIMEOUT 300)

if(PHALANX_FUZZERS)
  add_subdirectory(fuzz)
endif()
