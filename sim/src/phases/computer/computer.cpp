#include "phases/computer/computer.hpp"
namespace phalanx::sim {
void let_the_computer_play(Combat&, UnitCommands&) {}
void note_refusal(World&, Row, Verdict) {}
}  // namespace phalanx::sim
