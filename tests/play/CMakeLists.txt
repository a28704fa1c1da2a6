file(GLOB scripts CONFIGURE_DEPENDS *.test.mjs)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME play.${name} COMMAND ${CMAKE_COMMAND} -E env
    PHALANX=$<TARGET_FILE:phalanx> CLIENT=$<TARGET_FILE:phalanx-client> node ${script})
  set_tests_properties(play.${name} PROPERTIES TIMEOUT 600)
endforeach()
