#include "phalanx/sample/run_client.hpp"
#include "registry.hpp"

int main(int argc, char** argv) { return phalanx::sample::run_client(argc, argv, own_game::registry()); }
