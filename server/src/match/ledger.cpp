#include "match/ledger.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "phalanx/proto/convert.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::server {
namespace {

void add_fate(Ledger::Fates& fates, std::uint64_t sequence, sim::Tick tick, v1::Verdict verdict) {
  v1::CommandFate& fate = *fates.Add();
  fate.set_sequence(sequence);
  fate.set_tick(tick.count);
  fate.set_verdict(verdict);
}

}  // namespace

void Ledger::restore(std::map<std::uint32_t, proto::SeatHistory> histories) {
  for (auto& [seat, history] : histories) accounts_[seat].history = std::move(history);
}

const Ledger::Account& Ledger::account_of(sim::Team team) const {
  static const Account untouched;
  const auto found = accounts_.find(static_cast<std::uint32_t>(team));
  return found == accounts_.end() ? untouched : found->second;
}

std::optional<v1::Reason> Ledger::objection(const sim::Command& command, std::uint64_t sequence) const {
  if (index(command.kind) >= sim::command_kind_names.size() ||
      command.arguments.size() > sim::limits::max_command_arguments) {
    return v1::REASON_MALFORMED;
  }
  if (!sim::is_for_players(command.kind) || (player_commands_ & sim::bit(command.kind)) == 0) {
    return v1::REASON_COMMAND_NOT_ALLOWED;
  }
  const Account& account = account_of(command.sender);
  if (sequence <= account.history.last_sequence) return v1::REASON_STALE_SEQUENCE;
  if (account.waiting_commands >= limits_->max_commands_per_tick) return v1::REASON_TOO_MANY_COMMANDS;
  return std::nullopt;
}

void Ledger::accept(sim::Command command, proto::CommandOrigin origin) {
  Account& account = accounts_[origin.seat];
  account.history.last_sequence = std::max(account.history.last_sequence, origin.sequence);
  ++account.waiting_commands;
  waiting_.commands.push_back(std::move(command));
  waiting_.origins.push_back(origin);
}

TickInput Ledger::take_input(std::vector<sim::Command> scripted) {
  for (auto& [seat, account] : accounts_) account.waiting_commands = 0;
  if (scripted.empty()) return std::exchange(waiting_, {});
  TickInput input{std::move(scripted), {}};
  input.origins.resize(input.commands.size());
  std::ranges::move(waiting_.commands, std::back_inserter(input.commands));
  std::ranges::copy(waiting_.origins, std::back_inserter(input.origins));
  waiting_ = {};
  return input;
}

void Ledger::judged(sim::Tick tick, const TickInput& input, std::span<const sim::Verdict> verdicts) {
  for (std::size_t i = 0; i < input.origins.size(); ++i) {
    const proto::CommandOrigin origin = input.origins[i];
    if (origin.seat == 0) continue;
    auto& recent = accounts_[origin.seat].history.recent;
    recent.push_back({origin.sequence, tick, verdicts[i]});
    if (recent.size() > limits_->max_unjudged_commands) recent.pop_front();
  }
}

std::uint64_t Ledger::last_sequence(sim::Team team) const { return account_of(team).history.last_sequence; }

void Ledger::list_after_sequence(sim::Team team, std::uint64_t sequence, sim::Tick next_tick,
                                 Fates& fates) const {
  for (const proto::CommandFate& fate : account_of(team).history.recent) {
    if (fate.sequence > sequence) add_fate(fates, fate.sequence, fate.tick, proto::to_proto(fate.verdict));
  }
  for (const proto::CommandOrigin origin : waiting_.origins) {
    if (origin.seat == static_cast<std::uint32_t>(team) && origin.sequence > sequence) {
      add_fate(fates, origin.sequence, next_tick, v1::VERDICT_UNSPECIFIED);
    }
  }
}

void Ledger::list_after_tick(sim::Team team, sim::Tick tick, Fates& fates) const {
  for (const proto::CommandFate& fate : account_of(team).history.recent) {
    if (fate.tick > tick) add_fate(fates, fate.sequence, fate.tick, proto::to_proto(fate.verdict));
  }
}

}  // namespace phalanx::server
