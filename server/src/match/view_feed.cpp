#include "match/view_feed.hpp"

namespace phalanx::server {
namespace {

/// These change only the `seats` table, which every team sees.
bool is_public_command(sim::CommandKind kind) {
  using enum sim::CommandKind;
  return kind == concede || kind == stand_in || kind == hand_back;
}

}  // namespace

void ViewFeed::wake() {
  if (!deltas_) deltas_.emplace(state());
}

TickContent ViewFeed::advance(const TickContent& whole) {
  if (!deltas_) throw std::logic_error("a view that sleeps has no ticks");
  const sim::TeamView& view = simulation_->view_of(team_);
  input_ = {};
  report_ = {.events = view.events(simulation_->state(), whole.report->events)};
  for (std::size_t i = 0; i < whole.input->commands.size(); ++i) {
    const sim::Command& command = whole.input->commands[i];
    if (command.sender != team_ && !is_public_command(command.kind)) continue;
    input_.commands.push_back(view.to_view(command));
    input_.origins.push_back(whole.input->origins[i]);
    report_.verdicts.push_back(whole.report->verdicts[i]);
  }
  return {&input_, &report_, deltas_->advance(view.state(), simulation_->executor())};
}

}  // namespace phalanx::server
