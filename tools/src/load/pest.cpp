#include "load/pest.hpp"

#include "phalanx/proto/framing.hpp"
#include "phalanx/sim/state.hpp"
#include "phalanx/v1/wire.pb.h"

namespace phalanx::tools::load {
namespace {

std::string in_a_frame(std::string_view payload) {
  std::string bytes;
  proto::append_frame(bytes, payload);
  return bytes;
}

std::string heartbeat() {
  v1::ClientMessage message;
  message.mutable_ping();
  return in_a_frame(message.SerializeAsString());
}

}  // namespace

void Pest::attend(std::chrono::steady_clock::time_point now) {
  if (now < acts_at_ || venue_->spectator_token.empty()) return;
  acts_at_ = now + std::chrono::milliseconds(100 + venue_->chance() % 300);
  if (is_dropped_) {
    connect();
  } else if (line_->is_backed_up()) {
    line_->write({});
  } else {
    line_->write(kind_ == Kind::stalled ? heartbeat() : noise());
  }
}

void Pest::connect() {
  Line::Listener listener;
  listener.on_open = [this] { line_->write({}); };
  if (kind_ == Kind::garbage) listener.on_bytes = [](std::string_view /*bytes*/) {};
  listener.on_lost = [this](const std::string& /*why*/) {
    is_dropped_ = true;
    ++(kind_ == Kind::stalled ? venue_->news.tally.stalled_drops : venue_->news.tally.garbage_drops);
  };
  is_dropped_ = false;
  line_ = Line::open(venue_->io, venue_->port, std::move(listener));
  line_->write(kind_ == Kind::stalled || venue_->chance() % 3 == 0 ? hello() : noise());
}

std::string Pest::hello() const {
  v1::ClientMessage message;
  v1::Hello& hello = *message.mutable_hello();
  hello.set_protocol_version(v1::PROTOCOL_VERSION);
  hello.set_hash_scheme(std::string(sim::hash_scheme));
  hello.set_mode(v1::MODE_MIRROR);
  hello.set_events(true);
  hello.set_token(venue_->spectator_token);
  return in_a_frame(message.SerializeAsString());
}

std::string Pest::noise() {
  std::string bytes(1 + venue_->chance() % 1024, '\0');
  for (char& byte : bytes) byte = static_cast<char>(venue_->chance());
  return venue_->chance() % 2 == 0 ? bytes : in_a_frame(bytes);
}

}  // namespace phalanx::tools::load
