#include <fmt/format.h>

#include <algorithm>

#include "match/logic.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/proto/convert.hpp"

namespace phalanx::server {

void Match::Logic::receive(ClientId client, std::string_view bytes) {
  Member* member = audience_.find(client);
  if (member == nullptr || is_suspended_) return;
  if (!bytes.empty()) member->heard_at = context_.now;
  member->frames.feed(bytes);
  // Any frame may be the client's last.
  for (; member != nullptr; member = audience_.find(client)) {
    const auto frame = member->frames.next();
    if (!frame) {
      audience_.refuse(client, {v1::REASON_BAD_FRAME, frame.error().message});
      return;
    }
    const std::optional<std::string_view>& payload = *frame;
    if (!payload) return;
    if (is_flooding(*member)) {
      audience_.refuse(client,
                       {v1::REASON_FLOODING, fmt::format("the client sent over {} messages in a second",
                                                         context_.limits.max_messages_per_second)});
      return;
    }
    on_frame(*member, *payload);
  }
}

bool Match::Logic::is_flooding(Member& member) const {
  if (context_.now >= member.second_began_at + std::chrono::seconds(1)) {
    member.second_began_at = context_.now;
    member.messages_this_second = 0;
  }
  return ++member.messages_this_second > context_.limits.max_messages_per_second;
}

void Match::Logic::on_frame(Member& member, std::string_view frame) {
  v1::ClientMessage message;
  if (!message.ParseFromArray(frame.data(), static_cast<int>(frame.size()))) message.Clear();
  switch (message.body_case()) {
    case v1::ClientMessage::kCommand: on_command(member, message.command()); break;
    case v1::ClientMessage::kPing: on_ping(member, message.ping()); break;
    case v1::ClientMessage::kSnapshot: on_snapshot_request(member, {message.snapshot().tick()}); break;
    case v1::ClientMessage::kPlacement: on_placement(member, message.placement()); break;
    case v1::ClientMessage::kGoodbye: on_goodbye(member); break;
    case v1::ClientMessage::kSurrender:
      concede(member.team, EndReason::surrender);
      end_if_decided();
      break;
    case v1::ClientMessage::kDesync:
      if (has_run({message.desync().tick()})) desyncs_.take(member, message.desync());
      break;
    default:
      audience_.refuse(member.id, {v1::REASON_MALFORMED, "a frame is no request that may follow a hello"});
  }
}

void Match::Logic::on_command(Member& member, const v1::CommandRequest& request) {
  // The end tells the client that nothing more will run.
  if (end_) return;
  sim::Command command = proto::from_proto(request.command());
  command.sender = member.team;
  const auto objection = [&]() -> std::optional<v1::Reason> {
    if (member.team == sim::Team::none) return v1::REASON_NOT_A_PLAYER;
    if (muster_ || seats_[member.team].has_conceded || field_.battle().is_over())
      return v1::REASON_NOT_PLAYING;
    return ledger_.objection(command, request.sequence());
  }();

  v1::ServerMessage message;
  v1::Acknowledgement& answer = *message.mutable_acknowledgement();
  answer.set_sequence(request.sequence());
  if (objection) {
    answer.set_refusal(*objection);
    context_.outbox.tally.refusals.push_back(reason_name(*objection));
  } else {
    const proto::CommandOrigin origin{static_cast<std::uint32_t>(member.team), request.sequence()};
    journal_.promise(field_.tick() + 1, command, origin);
    ledger_.accept(std::move(command), origin);
    answer.set_tick(field_.tick().count + 1);
    ++context_.outbox.tally.commands;
  }
  audience_.send(member, pack(message));
}

void Match::Logic::on_ping(Member& member, const v1::Ping& ping) {
  member.lag_ticks = field_.tick().count - std::clamp(ping.tick(), 0, field_.tick().count);
  member.round_trip = std::chrono::microseconds(ping.round_trip_us());
  v1::ServerMessage message;
  message.mutable_pong()->set_stamp(ping.stamp());
  audience_.send_ahead(member, pack(message));
}

void Match::Logic::on_goodbye(const Member& member) {
  const sim::Team team = member.team;
  context_.inform(client_name(member.id) + " said goodbye");
  audience_.close(member.id);
  see_off_departures();
  if (team != sim::Team::none) seats_[team].cut_off_at.reset();
}

bool Match::Logic::has_run(sim::Tick tick) const {
  return !muster_ && tick.count >= 0 && tick <= field_.tick();
}

void Match::Logic::on_snapshot_request(Member& member, sim::Tick tick) {
  const Limits& limits = context_.limits;
  if (member.awaits_snapshot || member.snapshot_requests >= limits.max_snapshot_requests) {
    audience_.refuse(member.id, {v1::REASON_TOO_MANY_SNAPSHOTS,
                                 fmt::format("a client may ask for one snapshot at a time, and {} in all",
                                             limits.max_snapshot_requests)});
    return;
  }
  if (!has_run(tick)) {
    audience_.refuse(member.id, {v1::REASON_NO_SNAPSHOT, fmt::format("tick {} has not run", tick.count)});
    return;
  }
  journal_.flush();
  member.awaits_snapshot = true;
  ++member.snapshot_requests;
  context_.warn(fmt::format("{} asks for the snapshot of tick {}", client_name(member.id), tick.count));
  snapshots_.ask({member.id, tick, member.encoding.zstd, limits.max_server_frame_bytes}, member.team);
}

void Match::Logic::deliver(const SnapshotJob& job, const sim::Result<Bytes>& snapshot) {
  snapshots_.on_delivered(job.client);
  Member* member = audience_.find(job.client);
  if (member == nullptr) return;
  member->awaits_snapshot = false;
  if (snapshot) {
    audience_.send_snapshot(*member, *snapshot);
    return;
  }
  context_.warn(content::printable(snapshot.error().message));
  audience_.refuse(job.client, {v1::REASON_NO_SNAPSHOT,
                                fmt::format("the recording could not give tick {}", job.tick.count)});
}

}  // namespace phalanx::server
