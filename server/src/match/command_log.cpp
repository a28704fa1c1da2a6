#include "match/command_log.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "phalanx/proto/convert.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::server {
namespace {

/// Leaves out what the command's kind does not read, which would only fill the recording.
sim::Command without_padding(sim::Command command, const sim::Catalog& catalog) {
  using enum sim::CommandKind;
  const sim::CommandKind kind = command.kind;
  if (kind == custom && catalog.commands.size() > 0) return command;
  command.arguments.clear();
  if (kind != attack && kind != cast) command.target = sim::UnitId::none;
  if (sim::is_a_move(kind) || kind == attack || kind == stop || kind == end_turn) command.subject = 0;
  if (!sim::is_a_move(kind) && kind != cast_at) command.point = {};
  return command;
}

void add_fate(CommandLog::Fates& fates, std::uint64_t sequence, sim::Tick tick, v1::Verdict verdict) {
  v1::CommandFate& fate = *fates.Add();
  fate.set_sequence(sequence);
  fate.set_tick(tick.count);
  fate.set_verdict(verdict);
}

}  // namespace

void CommandLog::restore(std::map<std::uint32_t, proto::SeatHistory> histories) {
  for (auto& [seat, history] : histories) seats_[seat].history = std::move(history);
}

const CommandLog::SeatCommands& CommandLog::commands_of(sim::SeatId seat) const {
  static const SeatCommands untouched;
  const auto found = seats_.find(static_cast<std::uint32_t>(seat));
  return found == seats_.end() ? untouched : found->second;
}

std::optional<v1::Reason> CommandLog::check(const sim::Command& command, std::uint64_t sequence,
                                            bool is_playing) const {
  if (command.seat == sim::SeatId::none) return v1::REASON_NOT_A_PLAYER;
  if (!is_playing) return v1::REASON_NOT_PLAYING;
  if (index(command.kind) >= sim::command_kind_names.size()) return v1::REASON_MALFORMED;
  if (command.arguments.size() > sim::limits::max_command_arguments) return v1::REASON_MALFORMED;
  if (!sim::is_for_players(command.kind) ||
      (simulation_->spec().scenario.player_commands & sim::bit(command.kind)) == 0) {
    return v1::REASON_COMMAND_NOT_ALLOWED;
  }
  if (command.units.size() > largest_group(context_->limits)) return v1::REASON_TOO_LARGE;
  const SeatCommands& sent = commands_of(command.seat);
  if (sequence <= sent.history.last_sequence) return v1::REASON_STALE_SEQUENCE;
  // The first check is there to spare the search through a group that could not be taken anyway.
  if (!sent.budget.has_room(context_->limits, command.units.size(), false) ||
      !sent.budget.has_room(context_->limits, command.units.size(), is_stray(command)))
    return v1::REASON_TOO_MANY_COMMANDS;
  return std::nullopt;
}

bool CommandLog::is_stray(const sim::Command& command) const {
  if (command.units.empty() && command.kind == sim::CommandKind::end_turn &&
      command.unit == sim::UnitId::none)
    return false;
  const auto ids = simulation_->column("units", "id");
  const auto owners = simulation_->column("units", "seat");
  const auto sides = simulation_->column("units", "allegiance");
  bool names_own = false;
  for (const sim::UnitId unit :
       command.units.empty() ? std::span(&command.unit, 1) : std::span(command.units)) {
    const auto found = std::ranges::lower_bound(ids, number(unit));
    const auto row = static_cast<std::size_t>(found - ids.begin());
    if (row >= owners.size() || *found != number(unit)) continue;
    // Under fog an enemy counts as the dead do, or the budget would tell whether it still lives.
    if (simulation_->has_fog() && sides[row] != number(command.sender)) continue;
    if (owners[row] != number(command.from_seat())) return true;
    names_own = true;
  }
  return !names_own;
}

void CommandLog::count_forgotten_units() {
  const auto owners = simulation_->column("forgotten", "seat");
  const auto counts = simulation_->column("forgotten", "count");
  const std::int64_t all = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
  if (std::exchange(forgotten_units_, all) == all) return;
  counted_units_ = 0;
  for (auto& [seat, sent] : seats_) sent.budget.clear_units();
  for (std::size_t row = 0; row < std::min(owners.size(), counts.size()); ++row) {
    if (owners[row] != 0) seats_[static_cast<std::uint32_t>(owners[row])].budget.add_units(counts[row]);
  }
}

void CommandLog::count_new_units() {
  count_forgotten_units();
  const auto owners = simulation_->column("roster", "seat");
  for (; counted_units_ < owners.size(); ++counted_units_) {
    const sim::Cell owner = owners[counted_units_];
    if (owner != 0) seats_[static_cast<std::uint32_t>(owner)].budget.add_units(1);
  }
  if (simulation_->rules().converts &&
      std::exchange(converts_counted_on_, simulation_->tick()) != simulation_->tick())
    count_converts();
}

void CommandLog::count_converts() {
  const auto ids = simulation_->column("units", "id");
  const auto owners = simulation_->column("units", "seat");
  const auto listed_ids = simulation_->column("roster", "id");
  const auto first_owners = simulation_->column("roster", "seat");
  std::map<std::uint32_t, std::int64_t> converts;
  for (std::size_t row = 0; row < owners.size(); ++row) {
    const sim::Row listed = row_with_id(listed_ids, ids[row]);
    if (owners[row] != 0 && listed < first_owners.size() && owners[row] != first_owners[listed])
      ++converts[static_cast<std::uint32_t>(owners[row])];
  }
  for (auto& [seat, sent] : seats_) sent.budget.set_converts(0);
  for (const auto& [seat, count] : converts) seats_[seat].budget.set_converts(count);
}

Bytes CommandLog::submit(sim::SeatId seat, sim::Team team, const v1::CommandRequest& request, bool is_playing,
                         sim::Tick next_tick) {
  sim::Command command = proto::from_proto(request.command());
  if (simulation_->has_fog() && team != sim::Team::none)
    command = simulation_->view_of(team).to_battle(std::move(command));
  command.sender = team;
  command.seat = seat;
  v1::ServerMessage message;
  v1::Acknowledgement& answer = *message.mutable_acknowledgement();
  answer.set_sequence(request.sequence());
  count_new_units();
  if (const std::optional<v1::Reason> refusal = check(command, request.sequence(), is_playing)) {
    answer.set_refusal(*refusal);
    context_->outbox.counts.refusals.push_back(reason_name(*refusal));
    return to_frames(message);
  }
  const proto::CommandOrigin origin{static_cast<std::uint32_t>(seat), request.sequence()};
  command = without_padding(std::move(command), simulation_->rules().catalog);
  journal_->promise(next_tick, command, origin);
  enqueue(std::move(command), origin);
  answer.set_tick(next_tick.count);
  ++context_->outbox.counts.commands;
  return to_frames(message);
}

void CommandLog::submit_own(const sim::Command& command, sim::Tick next_tick) {
  journal_->promise(next_tick, command, {});
  enqueue(command, {});
}

void CommandLog::enqueue(sim::Command command, proto::CommandOrigin origin) {
  if (origin.seat != 0) {
    SeatCommands& sent = seats_[origin.seat];
    sent.history.last_sequence = std::max(sent.history.last_sequence, origin.sequence);
    sent.budget.spend(command.units.size(), is_stray(command));
    has_debts_ = true;
  }
  waiting_.commands.push_back(std::move(command));
  waiting_.origins.push_back(origin);
}

TickInput CommandLog::take_input(std::span<const sim::Command> scripted) {
  if (std::exchange(has_debts_, false)) {
    count_new_units();
    for (auto& [seat, sent] : seats_) has_debts_ = sent.budget.pay_off_a_tick() || has_debts_;
  }
  TickInput input = std::exchange(waiting_, {});
  input.commands.insert(input.commands.begin(), scripted.begin(), scripted.end());
  input.origins.insert(input.origins.begin(), scripted.size(), proto::CommandOrigin{});
  return input;
}

void CommandLog::record_verdicts(sim::Tick tick, const TickInput& input,
                                 std::span<const sim::Verdict> verdicts) {
  for (std::size_t i = 0; i < input.origins.size(); ++i) {
    const proto::CommandOrigin origin = input.origins[i];
    if (origin.seat == 0) continue;
    auto& recent = seats_[origin.seat].history.recent;
    recent.push_back({origin.sequence, tick, verdicts[i]});
    if (recent.size() > context_->limits.max_unjudged_commands) recent.pop_front();
  }
}

void CommandLog::list_after_sequence(sim::SeatId seat, std::uint64_t sequence, sim::Tick next_tick,
                                     Fates& fates) const {
  for (const proto::CommandFate& fate : commands_of(seat).history.recent) {
    if (fate.sequence > sequence) add_fate(fates, fate.sequence, fate.tick, proto::to_proto(fate.verdict));
  }
  for (const proto::CommandOrigin origin : waiting_.origins) {
    if (origin.seat == static_cast<std::uint32_t>(seat) && origin.sequence > sequence) {
      add_fate(fates, origin.sequence, next_tick, v1::VERDICT_UNSPECIFIED);
    }
  }
}

void CommandLog::list_after_tick(sim::SeatId seat, sim::Tick tick, Fates& fates) const {
  for (const proto::CommandFate& fate : commands_of(seat).history.recent) {
    if (fate.tick > tick) add_fate(fates, fate.sequence, fate.tick, proto::to_proto(fate.verdict));
  }
}

}  // namespace phalanx::server
