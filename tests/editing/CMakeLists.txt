# `./dev` installs the validator that package.json pins, and Node is looked for when the tests run.
foreach(name schema watch)
  add_test(NAME editing.${name} COMMAND ${CMAKE_COMMAND} -E env
    PHALANX=$<TARGET_FILE:phalanx> OWN_GAME=$<TARGET_FILE:own-game> node ${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.mjs)
  set_tests_properties(editing.${name} PROPERTIES TIMEOUT ${test_seconds})
endforeach()
