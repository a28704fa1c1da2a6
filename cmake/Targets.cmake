# What every target of ours shares. A library exports its own include/ folder and nothing else, so a
# layer can include only the layers that it links.

include(GNUInstallDirs)

# What any code needs to compile for Windows, protoc's too.
function(phalanx_platform target)
  if(WIN32)
    target_compile_definitions(${target} PRIVATE
      _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX _CRT_SECURE_NO_WARNINGS BOOST_ALL_NO_LIB BOOST_SYSTEM_USE_UTF8)
  endif()
  if(MSVC)
    target_compile_options(${target} PRIVATE /utf-8 /bigobj /permissive- /Zc:__cplusplus
      # Some tables are worked out as the code is compiled.
      $<$<CXX_COMPILER_ID:MSVC>:/constexpr:steps10000000>)
  elseif(MINGW)
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
  endif()
endfunction()

# Those who link it need C++20 too, unless PRIVATE follows its name.
function(phalanx_defaults target)
  list(APPEND ARGN PUBLIC)
  list(GET ARGN 0 scope)
  target_compile_features(${target} ${scope} cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  phalanx_platform(${target})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3)
    return()
  endif()
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>
    # g++ 12 reports these inside std::string and std::optional, where they are false.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>
    # libstdc++ 12 calls a function that it deprecates inside std::stable_sort.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endfunction()

function(phalanx_headers target)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/src)
endfunction()

# phalanx_library(sim SOURCES...) makes phalanx_sim, known to others as phalanx::sim.
function(phalanx_library name)
  add_library(phalanx_${name} STATIC ${ARGN})
  add_library(phalanx::${name} ALIAS phalanx_${name})
  set_target_properties(phalanx_${name} PROPERTIES EXPORT_NAME ${name})
  phalanx_headers(phalanx_${name})
  phalanx_defaults(phalanx_${name})
endfunction()

function(phalanx_program name)
  add_executable(${name} ${ARGN})
  phalanx_defaults(${name})
endfunction()
