# Each file here is a libFuzzer program: formula.cpp becomes fuzz_formula.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  phalanx_program(fuzz_${name} ${source})
  target_compile_definitions(fuzz_${name} PRIVATE PHALANX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(fuzz_${name} PRIVATE phalanx::sim)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()

target_link_libraries(fuzz_frames PRIVATE phalanx::proto)
target_link_libraries(fuzz_delta PRIVATE phalanx::proto phalanx::content)
target_link_libraries(fuzz_recording PRIVATE phalanx::proto phalanx::content)
target_include_directories(fuzz_recording PRIVATE ${PROJECT_SOURCE_DIR}/recording/src ${PROJECT_SOURCE_DIR}/tests)
