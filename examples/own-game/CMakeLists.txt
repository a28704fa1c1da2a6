phalanx_program(own-game server.cpp)
target_link_libraries(own-game PRIVATE phalanx::tools)

phalanx_program(own-game-client client.cpp)
target_link_libraries(own-game-client PRIVATE phalanx::sample)
