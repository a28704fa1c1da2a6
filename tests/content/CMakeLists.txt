file(GLOB sources CONFIGURE_DEPENDS *.cpp)
phalanx_test(content ${sources})
target_link_libraries(content_test PRIVATE phalanx::content)
