set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} phalanx/v1/*.proto)
list(TRANSFORM protos REPLACE "(.*)\\.proto" "${generated}/\\1.pb.cc" OUTPUT_VARIABLE generated_sources)
list(TRANSFORM protos REPLACE "(.*)\\.proto" "${generated}/\\1.pb.h" OUTPUT_VARIABLE generated_headers)
add_custom_command(
  OUTPUT ${generated_sources} ${generated_headers}
  COMMAND protobuf::protoc --proto_path=. --cpp_out=${PHALANX_PROTOC_OPTIONS}${generated} ${protos}
  DEPENDS ${protos}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Running protoc")
add_custom_target(phalanx_proto_generated DEPENDS ${generated_sources} ${generated_headers})

# protoc's code is not held to our warnings, and its files define the same static names.
add_library(phalanx_messages STATIC ${generated_sources})
add_dependencies(phalanx_messages phalanx_proto_generated)
set_target_properties(phalanx_messages PROPERTIES
  EXPORT_NAME messages UNITY_BUILD OFF COMPILE_WARNING_AS_ERROR OFF POSITION_INDEPENDENT_CODE ON)
phalanx_platform(phalanx_messages)
target_compile_features(phalanx_messages PUBLIC cxx_std_20)
target_include_directories(phalanx_messages SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(phalanx_messages PUBLIC protobuf::libprotobuf)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
phalanx_library(wire ${sources})
# The other layers include the headers in internal/, but no installed header does, so they are not installed.
target_include_directories(phalanx_wire PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/internal>)
target_link_libraries(phalanx_wire
  PUBLIC phalanx::sim phalanx_messages PRIVATE $<BUILD_INTERFACE:Boost::headers> phalanx::zstd)
