# Puts the OpenAPI file into the library, so that a server serves the one that it was built with.
set(openapi_file ${PROJECT_SOURCE_DIR}/docs/openapi.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${openapi_file})
file(READ ${openapi_file} openapi)
file(CONFIGURE OUTPUT embedded/openapi.inc CONTENT "R\"json(@openapi@)json\"\n" @ONLY)
target_include_directories(phalanx_admin PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
