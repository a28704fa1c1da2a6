file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
phalanx_library(recording ${sources})
target_link_libraries(phalanx_recording PUBLIC phalanx::wire)

# phalanx::proto is all of the namespace phalanx::proto: the wire format and recordings.
add_library(phalanx_proto INTERFACE)
add_library(phalanx::proto ALIAS phalanx_proto)
set_target_properties(phalanx_proto PROPERTIES EXPORT_NAME proto)
target_link_libraries(phalanx_proto INTERFACE phalanx::recording)
