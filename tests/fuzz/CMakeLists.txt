# Each file here is a libFuzzer program: formula.cpp becomes fuzz_formula.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  phalanx_program(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE phalanx::sim)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
