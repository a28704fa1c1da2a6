#include "system/seeded/fake_sockets.hpp"

namespace phalanx::testing {

void FakeSockets::accept(std::shared_ptr<Wire> wire) {
  peers_.emplace(server::ClientId{++connections_},
                 Peer{std::move(wire), server::Greeter(*limits_, world_->now)});
}

void FakeSockets::serve(std::optional<server::Match>& match, const Admit& admit) {
  for (auto each = peers_.begin(); each != peers_.end();) {
    const auto& [id, peer] = *each;
    Pipe& input = peer.wire->to_server;
    for (std::string bytes = input.read(); !bytes.empty(); bytes = input.read())
      hear(id, bytes, match, admit);
    const std::optional<server::Greeter>& greeter = peer.greeter;
    if (greeter && greeter->deadline() <= world_->now) hear(id, {}, match, admit);
    each = write(id, match) ? std::next(each) : peers_.erase(each);
  }
}

void FakeSockets::carry_out(const server::Outbox& outbox) {
  for (const server::Send& send : outbox.sends) {
    if (peers_.contains(send.client)) peers_.at(send.client).queue += *send.bytes;
  }
  for (const server::ClientId id : outbox.closes) {
    if (peers_.contains(id)) peers_.at(id).closes_by = world_->now + limits_->handshake_time;
  }
}

void FakeSockets::reject(server::ClientId id, const server::Rejection& rejection) {
  carry_out({.sends = {{id, rejection.bytes}}, .closes = {id}});
}

void FakeSockets::close_all(bool is_silent) {
  for (const auto& [id, peer] : peers_) {
    if (is_silent) peer.wire->to_client.sever();
    peer.wire->to_client.close();
  }
}

void FakeSockets::hear(server::ClientId id, std::string_view bytes, std::optional<server::Match>& match,
                       const Admit& admit) {
  Peer& peer = peers_.at(id);
  if (peer.closes_by) return;
  if (!peer.greeter) {
    if (match) match->receive(id, bytes, world_->now);
    return;
  }
  server::Greeter::Answer answer = peer.greeter->receive(bytes, world_->now);
  if (std::holds_alternative<server::Greeter::Waiting>(answer)) return;
  peer.greeter.reset();
  if (auto* arrival = std::get_if<server::Arrival>(&answer)) {
    admit(id, std::move(*arrival));
  } else {
    reject(id, std::get<server::Rejection>(answer));
  }
}

bool FakeSockets::write(server::ClientId id, std::optional<server::Match>& match) {
  Peer& peer = peers_.at(id);
  Wire& wire = *peer.wire;
  server::Match* const joined = match && !peer.greeter && !peer.closes_by ? &*match : nullptr;
  const std::size_t sent_bytes = wire.to_client.write(peer.queue);
  peer.queue.erase(0, sent_bytes);
  if (joined != nullptr && sent_bytes > 0) joined->sent(id, sent_bytes, world_->now);

  const bool is_dismissed = peer.closes_by && (peer.queue.empty() || *peer.closes_by <= world_->now);
  if (!is_dismissed && !wire.to_server.has_ended()) return true;
  if (joined != nullptr) joined->leave(id, world_->now);
  wire.to_client.close();
  return false;
}

}  // namespace phalanx::testing
