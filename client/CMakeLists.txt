add_subdirectory(core)
add_subdirectory(sockets)
add_subdirectory(local)
add_subdirectory(c)
