# Finds the libraries that the client links, for this build and for those who find an installation of it.

find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)

# From version 22 protobuf needs Abseil, of which only its own package knows. Debian installs no such package.
# A game may have found protobuf already, in either way, and the package refuses to meet the module's targets.
if(NOT TARGET protobuf::libprotobuf)
  find_package(Protobuf CONFIG QUIET)
endif()
if(NOT TARGET protobuf::libprotobuf)
  find_package(Protobuf MODULE REQUIRED)
endif()

# Only some systems install zstd's CMake package, and the names of its targets differ between them.
if(NOT TARGET phalanx::zstd)
  find_path(PHALANX_ZSTD_INCLUDE_DIR zstd.h REQUIRED)
  find_library(PHALANX_ZSTD_LIBRARY NAMES zstd zstd_static NAMES_PER_DIR REQUIRED)
  add_library(phalanx::zstd UNKNOWN IMPORTED)
  set_target_properties(phalanx::zstd PROPERTIES
    IMPORTED_LOCATION ${PHALANX_ZSTD_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${PHALANX_ZSTD_INCLUDE_DIR})
endif()
