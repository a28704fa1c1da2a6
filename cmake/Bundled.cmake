# The client's dependencies as static libraries, from what client/native/dependencies.sh has gathered.

enable_language(C)
find_package(Threads REQUIRED)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-ffunction-sections -fdata-sections -fvisibility=hidden)
if(WIN32)
  # MinGW's own runtimes are on no player's machine.
  add_link_options(-static -s LINKER:--gc-sections,--no-insert-timestamp)
else()
  # A symbol that is unique to the process could not be made local in the static library.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-gnu-unique>)
  add_link_options(-s LINKER:--gc-sections,-z,defs)
endif()

set(PHALANX_XXHASH_INCLUDE_DIR ${PHALANX_BUNDLED}/include)
add_library(Boost::headers INTERFACE IMPORTED)
target_include_directories(Boost::headers INTERFACE ${PHALANX_BUNDLED}/include)

string(TOLOWER openssl-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} openssl)
set(openssl ${PHALANX_BUNDLED}/${openssl})
add_library(OpenSSL::Crypto STATIC IMPORTED)
add_library(OpenSSL::SSL STATIC IMPORTED)
set_target_properties(OpenSSL::Crypto PROPERTIES IMPORTED_LOCATION ${openssl}/lib/libcrypto.a)
set_target_properties(OpenSSL::SSL PROPERTIES IMPORTED_LOCATION ${openssl}/lib/libssl.a)
target_include_directories(OpenSSL::Crypto INTERFACE ${openssl}/include)
target_link_libraries(OpenSSL::Crypto INTERFACE ${CMAKE_DL_LIBS} "$<$<PLATFORM_ID:Windows>:ws2_32;crypt32>")
target_link_libraries(OpenSSL::SSL INTERFACE OpenSSL::Crypto)

function(phalanx_bundle name include_dir)
  add_library(${name} STATIC ${ARGN})
  target_include_directories(${name} SYSTEM PUBLIC ${include_dir})
  target_compile_options(${name} PRIVATE -w)
  set_target_properties(${name} PROPERTIES COMPILE_WARNING_AS_ERROR OFF UNITY_BUILD OFF)
endfunction()

set(zstd ${PHALANX_BUNDLED}/libzstd/lib)
file(GLOB sources ${zstd}/common/*.c ${zstd}/compress/*.c ${zstd}/decompress/*.c)
phalanx_bundle(bundled_zstd ${zstd} ${sources})
target_compile_definitions(bundled_zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_TRACE=0 DYNAMIC_BMI2=0)
add_library(phalanx::zstd ALIAS bundled_zstd)

# The client uses no reflection, so protobuf's lite runtime is enough. It has no registry to clash with a game's.
set(protobuf_SOURCE_DIR ${PHALANX_BUNDLED}/protobuf)
file(STRINGS ${protobuf_SOURCE_DIR}/cmake/libprotobuf-lite.cmake sources REGEX "\\.cc$")
list(TRANSFORM sources REPLACE "^.*}" ${protobuf_SOURCE_DIR})
phalanx_bundle(bundled_protobuf ${protobuf_SOURCE_DIR}/src ${sources})
add_library(protobuf::libprotobuf ALIAS bundled_protobuf)
set(PHALANX_PROTOC_OPTIONS lite:)

find_program(PHALANX_PROTOC protoc REQUIRED)
add_executable(protobuf::protoc IMPORTED)
set_target_properties(protobuf::protoc PROPERTIES IMPORTED_LOCATION ${PHALANX_PROTOC})
