# What `cmake --install` gives, and the .deb that CPack makes of it.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/phalanx)

# A component is a set of targets, so that a game's client need not have what the server depends on.
function(phalanx_install component)
  list(TRANSFORM ARGN PREPEND phalanx_ OUTPUT_VARIABLE targets)
  install(TARGETS ${targets} EXPORT ${component})
  install(EXPORT ${component} NAMESPACE phalanx:: FILE phalanx-${component}.cmake DESTINATION ${package_dir})
  foreach(target IN LISTS targets)
    get_target_property(folder ${target} SOURCE_DIR)
    if(EXISTS ${folder}/include)
      install(DIRECTORY ${folder}/include/ TYPE INCLUDE)
    endif()
  endforeach()
endfunction()

phalanx_install(sim sim)
phalanx_install(client messages wire recording proto scenario match_logic client_core client local)
phalanx_install(c c)
if(PHALANX_C_STATIC)
  phalanx_install(c_static c_static)
endif()
install(DIRECTORY ${PROJECT_BINARY_DIR}/proto/generated/ TYPE INCLUDE FILES_MATCHING PATTERN *.pb.h)
install(DIRECTORY proto/phalanx DESTINATION ${CMAKE_INSTALL_DATADIR}/phalanx/proto)
install(DIRECTORY client/unity DESTINATION ${CMAKE_INSTALL_DATADIR}/phalanx)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

if(PHALANX_SERVER)
  install(TARGETS phalanx_http EXPORT server)  # Its header is internal.
  phalanx_install(server machine content match disk store tls tokens admin agones delivery server)
  phalanx_install(tools sample viewer tools)
  install(TARGETS phalanx phalanx-client)
  install(DIRECTORY content/packs DESTINATION ${CMAKE_INSTALL_DATADIR}/phalanx)
endif()

configure_file(cmake/phalanx-config.cmake.in phalanx-config.cmake @ONLY)
write_basic_package_version_file(phalanx-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/phalanx-config.cmake ${PROJECT_BINARY_DIR}/phalanx-config-version.cmake
  cmake/phalanx-libraries.cmake DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Phalanx maintainers")
set(CPACK_PACKAGE_DESCRIPTION "The programs, the packs that ship, and the libraries for clients and servers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, libprotobuf-dev, libssl-dev, libzstd-dev")
include(CPack)
