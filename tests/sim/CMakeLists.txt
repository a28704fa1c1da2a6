file(GLOB sources CONFIGURE_DEPENDS *.cpp)
phalanx_test(sim ${sources})
target_include_directories(sim_test PRIVATE ${PROJECT_SOURCE_DIR}/sim/src)
target_link_libraries(sim_test PRIVATE phalanx::content)
