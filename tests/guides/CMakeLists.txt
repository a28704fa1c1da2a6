# The programs in the guides.
phalanx_program(guide-cpp ${PROJECT_SOURCE_DIR}/examples/cpp/game.cpp)
target_link_libraries(guide-cpp PRIVATE phalanx::client)

add_executable(guide-c ${PROJECT_SOURCE_DIR}/examples/c/game.c)
set_target_properties(guide-c PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF UNITY_BUILD OFF)
target_compile_options(guide-c PRIVATE -Wall -Wextra -Wpedantic)
target_link_libraries(guide-c PRIVATE phalanx::c)

add_executable(reload reload.c)
set_target_properties(reload PROPERTIES UNITY_BUILD OFF)
target_link_libraries(reload PRIVATE ${CMAKE_DL_LIBS})
add_test(NAME guides.TheSharedLibraryCanBeLoadedAgain COMMAND reload $<TARGET_FILE:phalanx_c>)
set_target_properties(guide-cpp guide-c reload PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

function(guide_test name script)
  add_test(NAME guides.${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR} ${ARGN})
  set_tests_properties(guides.${name} PROPERTIES TIMEOUT 300)
endfunction()

guide_test(EachShowsTheProgramThatIsTested verbatim.sh)
guide_test(TheSharedLibraryExportsTheCInterfaceAndNothingElse exports.sh)
guide_test(FourLanguagesPlayOneMatchThroughADesyncAndARestart four-languages.sh four-teams)
guide_test(FourLanguagesVerifyTheirViewsThroughADesyncAndARestart four-languages.sh four-teams-in-fog)
guide_test(TheCSharpBindingReadsDeploysAndCommands binding.sh)
guide_test(TheCSharpBindingAndTheTerminalClientKnowTheMap map.sh)
guide_test(TheCSharpBindingAndTheTerminalClientKnowSeats seats.sh)
guide_test(TheCSharpBindingAndTheTerminalClientKnowCorpsesFormsAndZones lives.sh)
guide_test(TheCSharpBindingAndTheTerminalClientKnowFog fog.sh)
guide_test(TheCSharpBindingAndTheTerminalClientKnowFactsAndOptions options.sh)
guide_test(TheCSharpBindingMakesNoGarbageOnASteadyFrame garbage.sh)
guide_test(TheClientNamesItsServerAndTakesSeveralAddresses addresses.sh)
guide_test(TheCSharpBindingAndTheCExamplePlayLocalBattlesThatABackendProves local.sh)

add_test(NAME guides.TheTypeScriptClientPassesItsTests COMMAND npm test --prefix ${PROJECT_SOURCE_DIR}/client/typescript)
set_tests_properties(guides.TheTypeScriptClientPassesItsTests PROPERTIES
  TIMEOUT 300 ENVIRONMENT PHALANX=$<TARGET_FILE:phalanx>)
