#include <fmt/format.h>

#include <algorithm>

#include "match/logic.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::server {

void Match::Logic::join(ClientId client, Arrival arrival) {
  const std::variant<sim::Team, Refusal> admission = admit(arrival);
  if (const auto* refusal = std::get_if<Refusal>(&admission)) {
    audience_.refuse(client, *refusal);
    return;
  }
  const sim::Team team = std::get<sim::Team>(admission);
  audience_.add(client, {team, arrival.encoding, std::move(arrival.frames)});
  note(fmt::format("{} joined on tick {} as {}, {}", client_name(client), tick_.count,
                   team == sim::Team::none ? "a spectator" : fmt::format("team {}", number(team)),
                   arrival.encoding.lockstep ? "lockstep" : "mirror"));
  welcome(client, team, arrival.encoding);
  receive(client, {});
}

std::variant<sim::Team, Refusal> Match::Logic::admit(const Arrival& arrival) const {
  if (is_over_) return Refusal{v1::REASON_MATCH_OVER, "the match is over"};
  std::vector<std::string> missing;
  for (const std::string& need : scenario_.rules->needs) {
    if (std::ranges::count(arrival.game_code, need) == 0) missing.push_back(sim::quote(need));
  }
  if (arrival.encoding.lockstep && !missing.empty()) {
    return Refusal{
        v1::REASON_MISSING_COMPONENTS,
        fmt::format("lockstep needs the game's own {}; mirror mode does not", fmt::join(missing, ", "))};
  }
  return seats_.choose(arrival, audience_);
}

void Match::Logic::welcome(ClientId client, sim::Team team, Encoding encoding) {
  const std::size_t max_frame_bytes = options_.limits.max_server_frame_bytes;
  v1::ServerMessage message;
  v1::Welcome& welcome = *message.mutable_welcome();
  welcome.set_match(proto::valid_utf8(scenario_.name));
  welcome.set_team(number(team));
  *welcome.mutable_catalog() = proto::to_proto(scenario_.rules->catalog);
  *welcome.mutable_schema() = proto::schema_of(battle_.state());
  welcome.set_rules(scenario_.rules->encoded);
  welcome.set_rules_hash(scenario_.rules->hash);
  welcome.set_last_sequence(seats_.last_sequence(team));
  welcome.set_max_commands_per_tick(options_.limits.max_commands_per_tick);
  audience_.send(client, pack(message, encoding.zstd, max_frame_bytes));

  Bytes& snapshot = snapshots_.at(encoding.zstd ? 1 : 0);
  if (!snapshot) snapshot = pack_snapshot(tick_, hash_, battle_.state(), encoding.zstd, max_frame_bytes);
  audience_.send_snapshot(client, snapshot);
}

void Match::Logic::receive(ClientId client, std::string_view bytes) {
  if (Member* member = audience_.find(client)) member->frames.feed(bytes);
  // Any frame may be the client's last.
  while (Member* member = audience_.find(client)) {
    const auto frame = member->frames.next();
    if (!frame) {
      audience_.refuse(client, {v1::REASON_BAD_FRAME, frame.error().message});
      return;
    }
    const std::optional<std::string_view>& payload = *frame;
    if (!payload) return;
    on_frame(client, *member, *payload);
  }
}

void Match::Logic::on_frame(ClientId client, Member& member, std::string_view frame) {
  v1::ClientMessage message;
  const bool parses = message.ParseFromArray(frame.data(), static_cast<int>(frame.size()));
  if (parses && message.has_command()) {
    on_command(client, member.team, message.command());
  } else if (parses && message.has_snapshot()) {
    on_snapshot_request(client, member, {message.snapshot().tick()});
  } else {
    audience_.refuse(client, {v1::REASON_MALFORMED, "a frame is neither a command nor a snapshot request"});
  }
}

void Match::Logic::on_command(ClientId client, sim::Team team, const v1::CommandRequest& request) {
  // The end has told the client that nothing more will run, and an answer would prolong the match.
  if (is_over_) return;
  sim::Command command = proto::from_proto(request.command());
  command.sender = team;
  v1::ServerMessage message;
  v1::Acknowledgement& answer = *message.mutable_acknowledgement();
  answer.set_sequence(request.sequence());
  if (const auto objection = seats_.objection(command, request.sequence())) {
    answer.set_refusal(*objection);
  } else {
    const proto::CommandOrigin origin{static_cast<std::uint32_t>(team), request.sequence()};
    if (!is_written(recorder_.promise(tick_ + 1, command, origin))) return;
    seats_.accept(std::move(command), origin);
    answer.set_tick(tick_.count + 1);
  }
  audience_.send(client, pack(message));
}

void Match::Logic::on_snapshot_request(ClientId client, Member& member, sim::Tick tick) {
  const Limits& limits = options_.limits;
  if (member.awaits_snapshot || member.snapshot_requests >= limits.max_snapshot_requests) {
    audience_.refuse(client, {v1::REASON_TOO_MANY_SNAPSHOTS,
                              fmt::format("a client may ask for one snapshot at a time, and {} in all",
                                          limits.max_snapshot_requests)});
    return;
  }
  if (tick.count < 0 || tick > tick_) {
    audience_.refuse(client, {v1::REASON_NO_SNAPSHOT, fmt::format("tick {} has not run", tick.count)});
    return;
  }
  if (!is_over_ && !is_written(recorder_.flush())) return;
  member.awaits_snapshot = true;
  ++member.snapshot_requests;
  last_progress_at_ = now_;
  note(fmt::format("{} asks for the snapshot of tick {}", client_name(client), tick.count), true);
  outbox_.jobs.push_back({client, tick, member.encoding.zstd, limits.max_server_frame_bytes});
}

void Match::Logic::deliver(const SnapshotJob& job, const sim::Result<Bytes>& snapshot) {
  Member* member = audience_.find(job.client);
  if (member == nullptr) return;
  member->awaits_snapshot = false;
  if (snapshot) {
    audience_.send_snapshot(job.client, *snapshot);
    return;
  }
  note(snapshot.error().message, true);
  audience_.refuse(job.client, {v1::REASON_NO_SNAPSHOT,
                                fmt::format("the recording could not give tick {}", job.tick.count)});
}

}  // namespace phalanx::server
