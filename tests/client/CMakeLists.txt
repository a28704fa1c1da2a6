find_package(OpenSSL REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
phalanx_test(client ${sources})
target_link_libraries(client_test PRIVATE phalanx::match phalanx::sample OpenSSL::SSL)

# As source, since the shared library has its own copy of the messages, and protobuf takes only one.
get_target_property(c_sources phalanx_c SOURCES)
add_library(c_interface OBJECT ${c_sources})
phalanx_defaults(c_interface)
target_compile_options(c_interface PRIVATE -O0)
target_include_directories(c_interface PUBLIC ${PROJECT_SOURCE_DIR}/client/c/include)
target_link_libraries(c_interface PUBLIC phalanx::local)
target_link_libraries(client_test PRIVATE c_interface)
