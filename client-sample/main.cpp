#include "phalanx/sample/run_client.hpp"

int main(int argc, char** argv) { return phalanx::sample::run_client(argc, argv, phalanx::sim::Registry()); }
