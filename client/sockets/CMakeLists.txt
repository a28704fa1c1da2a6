file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
phalanx_library(client ${sources})
target_link_libraries(phalanx_client
  PUBLIC phalanx::client_core
  PRIVATE $<BUILD_INTERFACE:Boost::headers> OpenSSL::SSL Threads::Threads)
# The systems' headers that it includes have macros with everyday names.
set_source_files_properties(src/system_trust.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(WIN32)
  target_link_libraries(phalanx_client PRIVATE ws2_32 mswsock crypt32)
elseif(CMAKE_SYSTEM_NAME STREQUAL Darwin)
  target_link_libraries(phalanx_client PRIVATE "-framework CoreFoundation" "-framework Security")
endif()
