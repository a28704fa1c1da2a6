phalanx_program(viewer_forge forge.cpp)
set_target_properties(viewer_forge PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(viewer_forge PRIVATE phalanx::content phalanx::proto)

# Node and Chromium are looked for when the tests run, so a build needs neither.
file(GLOB scripts CONFIGURE_DEPENDS *.test.mjs)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME viewer.${name} COMMAND ${CMAKE_COMMAND} -E env
    PHALANX=$<TARGET_FILE:phalanx> CLIENT=$<TARGET_FILE:phalanx-client> FORGE=$<TARGET_FILE:viewer_forge>
    node ${script})
  set_tests_properties(viewer.${name} PROPERTIES TIMEOUT 300)
endforeach()
