#include "match/chat.hpp"

#include <algorithm>

namespace phalanx::server {
namespace {

constexpr std::chrono::milliseconds refill_per_say{500};

}  // namespace

Time Chat::refilled_at(sim::SeatId seat) const {
  const auto found = refilled_at_.find(seat);
  return found == refilled_at_.end() ? context_->now : std::max(found->second, context_->now);
}

std::optional<v1::Reason> Chat::check(sim::SeatId seat, const v1::Say& say) const {
  if (seat == sim::SeatId::none) return v1::REASON_NOT_A_PLAYER;
  // A finished recording takes no notes, and nothing is delivered that it lacks.
  if (lifecycle_->has_ended()) return v1::REASON_MATCH_OVER;
  if (say.payload().size() > context_->limits.max_say_bytes) return v1::REASON_TOO_LARGE;
  const std::int64_t burst = context_->limits.say_burst;
  if (refilled_at(seat) - context_->now > (burst - 1) * refill_per_say) return v1::REASON_SAYING_TOO_MUCH;
  return std::nullopt;
}

void Chat::on_say(Client& sender, const v1::Say& say, sim::Tick present) {
  v1::ServerMessage message;
  v1::Said& said = *message.mutable_said();
  said.set_seat(number(sender.seat));
  said.set_tick(present.count);
  said.set_to_all(say.to_all());
  if (const std::optional<v1::Reason> refusal = check(sender.seat, say)) {
    said.set_refusal(*refusal);
    context_->outbox.counts.refusals.push_back(reason_name(*refusal));
    clients_->send(sender, to_frames(message));
    return;
  }
  const Time refilled = refilled_at(sender.seat) + refill_per_say;
  refilled_at_[sender.seat] = refilled;
  said.set_payload(say.payload());
  v1::MatchNote note;
  *note.mutable_said() = said;
  journal_->note(note);

  const Bytes frames = to_frames(message, false, context_->limits.max_server_frame_bytes);
  for (Client& client : clients_->all()) {
    // A client that is behind misses the message, so that others' talk cannot get it dropped.
    const bool hears = (say.to_all() || client.team == sender.team) && !client.queue.is_full();
    if (hears || &client == &sender) clients_->send(client, frames);
  }
}

}  // namespace phalanx::server
