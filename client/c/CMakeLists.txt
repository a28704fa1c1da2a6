file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(phalanx_c SHARED ${sources})
add_library(phalanx::c ALIAS phalanx_c)
phalanx_defaults(phalanx_c PRIVATE)
phalanx_headers(phalanx_c)
set_target_properties(phalanx_c PROPERTIES
  OUTPUT_NAME phalanx EXPORT_NAME c SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib CXX_VISIBILITY_PRESET hidden)
target_compile_definitions(phalanx_c PRIVATE PHX_BUILDING)
target_link_libraries(phalanx_c PRIVATE phalanx::local)
if(WIN32)
  # C# asks for "phalanx", to which Windows adds no "lib".
  set_target_properties(phalanx_c PROPERTIES PREFIX "")
elseif(APPLE)
  target_link_options(phalanx_c PRIVATE "LINKER:-exported_symbol,_phx_*")
else()
  # protobuf would abort if an engine unloaded it and loaded it again, so it stays.
  target_link_options(phalanx_c PRIVATE LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

if(PHALANX_C_STATIC)
  phalanx_library(c_static ${sources})
  target_link_libraries(phalanx_c_static PRIVATE phalanx::local)
endif()
