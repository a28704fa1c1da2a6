#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "match/logic.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::server {
namespace {

std::optional<Refusal> lack_of_game_code(const sim::Rules& rules, const Arrival& arrival) {
  if (!arrival.encoding.lockstep) return std::nullopt;
  std::vector<std::string> missing;
  for (const std::string& need : rules.needs) {
    if (std::ranges::count(arrival.game_code, need) == 0) missing.push_back(sim::quote(need));
  }
  if (missing.empty()) return std::nullopt;
  return Refusal{
      v1::REASON_MISSING_COMPONENTS,
      fmt::format("lockstep needs the game's own {}; mirror mode does not", fmt::join(missing, ", "))};
}

}  // namespace

void Match::Logic::join(ClientId client, Arrival arrival) {
  const std::variant<sim::Team, Refusal> admission = admit(arrival);
  if (const auto* refusal = std::get_if<Refusal>(&admission)) {
    audience_.refuse(client, *refusal);
    return;
  }
  const sim::Team team = std::get<sim::Team>(admission);
  const std::uint64_t last_judged_sequence = arrival.last_judged_sequence;
  make_room(team, arrival.client_id);
  Member& member = audience_.add(client, team, std::move(arrival));
  if (team != sim::Team::none) seat(member);
  context_.inform(fmt::format("{} joined on tick {} as {}, {}", client_name(client), field_.tick().count,
                              seat_name(team), member.encoding.lockstep ? "lockstep" : "mirror"));
  welcome(member, last_judged_sequence);
  receive(client, {});
}

std::variant<sim::Team, Refusal> Match::Logic::admit(const Arrival& arrival) const {
  if (is_closed_ && end_ && !result_) return over_refusal(*end_);
  if (is_closed_ || is_suspended_) return suspended_refusal();
  if (std::optional<Refusal> refusal = lack_of_game_code(field_.rules(), arrival)) return *std::move(refusal);
  if (!arrival.team && audience_.spectator_with(arrival.client_id)) return sim::Team::none;

  std::variant<sim::Team, Refusal> choice = seats_.choose(arrival);
  const auto* team = std::get_if<sim::Team>(&choice);
  const std::uint32_t most = context_.limits.max_spectators;
  if (team != nullptr && *team == sim::Team::none && audience_.spectators() >= most) {
    return Refusal{v1::REASON_TOO_MANY_SPECTATORS, fmt::format("the match has its {} spectators", most)};
  }
  return choice;
}

void Match::Logic::make_room(sim::Team team, std::uint64_t client_id) {
  const std::optional<ClientId> holder =
      team == sim::Team::none ? audience_.spectator_with(client_id) : seats_[team].client;
  const Member* replaced = holder ? audience_.find(*holder) : nullptr;
  if (replaced == nullptr) return;
  // A slow network may bring a client's hello after its next one, and then the living connection goes.
  const bool is_same_client = client_id != 0 && replaced->client_id == client_id;
  audience_.refuse(replaced->id, {v1::REASON_REPLACED, "a newer connection took its place", is_same_client});
}

void Match::Logic::seat(const Member& member) {
  Seat& seat = seats_[member.team];
  seat.client = member.id;
  seat.client_id = member.client_id;
  seat.is_missed = false;
  seat.cut_off_at.reset();
  if (std::exchange(seat.has_had_player, true)) return;
  v1::MatchNote note;
  note.set_seat_taken(number(member.team));
  journal_.remark(note);
}

void Match::Logic::welcome(Member& member, std::uint64_t last_judged_sequence) {
  const Limits& limits = context_.limits;
  v1::ServerMessage message;
  v1::Welcome& welcome = *message.mutable_welcome();
  welcome.set_match(spec_.id);
  welcome.set_team(number(member.team));
  *welcome.mutable_catalog() = proto::to_proto(field_.rules().catalog);
  *welcome.mutable_schema() = proto::schema_of(field_.state());
  welcome.set_rules(field_.rules().encoded);
  welcome.set_rules_hash(field_.rules().hash);
  welcome.set_last_sequence(ledger_.last_sequence(member.team));
  ledger_.list_after_sequence(member.team, last_judged_sequence, field_.tick() + 1, *welcome.mutable_fates());
  welcome.set_max_commands_per_tick(limits.max_commands_per_tick);
  welcome.set_max_unjudged_commands(limits.max_unjudged_commands);
  welcome.set_max_messages_per_second(limits.max_messages_per_second);
  welcome.set_idle_timeout_ms(static_cast<std::uint32_t>(
      std::min<std::int64_t>(limits.idle_time.count(), std::numeric_limits<std::uint32_t>::max())));
  audience_.send_snapshot(member, pack_for(member, message));

  audience_.send_snapshot(
      member, muster_ ? pack_for(member, deployment_for(member))
                      : field_.packed_snapshot(member.encoding.zstd, limits.max_server_frame_bytes));
  audience_.send(member, pack(announced_));
  if (end_) audience_.send(member, pack(*end_));
}

void Match::Logic::leave(ClientId client) {
  if (audience_.find(client) == nullptr) return;
  audience_.forget(client);
  context_.inform(client_name(client) + " left");
}

void Match::Logic::see_off_departures() {
  for (const auto& [client, team] : audience_.take_departures()) {
    snapshots_.cancel(client);
    if (team == sim::Team::none || seats_[team].client != client) continue;
    Seat& seat = seats_[team];
    seat.client.reset();
    seat.empty_since = clock_.read(context_.now);
    seat.cut_off_at = context_.now;
  }
}

}  // namespace phalanx::server
