# The client's dependencies, from the system or from vcpkg. Bundled.cmake gives the same targets and variables.

include(${CMAKE_CURRENT_LIST_DIR}/phalanx-libraries.cmake)
find_package(Boost 1.81 REQUIRED CONFIG)
# The simulation takes xxHash as a header alone.
find_path(PHALANX_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

if(PHALANX_SERVER)
  find_package(PkgConfig REQUIRED)
endif()
