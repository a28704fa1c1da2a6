find_package(TBB REQUIRED)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

phalanx_library(machine src/cores.cpp src/executor.cpp src/vector_kernels.cpp src/wide_hash.cpp)
set_target_properties(phalanx_machine PROPERTIES UNITY_BUILD OFF)
target_link_libraries(phalanx_machine PUBLIC phalanx::sim PRIVATE PkgConfig::hwy PkgConfig::xxhash TBB::tbb)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|i.86")
  set_source_files_properties(src/wide_hash.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  # Optimised, or oneTBB would call the instrumented copies of inline functions.
  set_source_files_properties(src/executor.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize=thread;-O2" COMPILE_DEFINITIONS PHALANX_TSAN)
endif()
