#include "system/seeded/fake_device.hpp"

#include <fmt/format.h>

#include <limits>

namespace phalanx::testing {
namespace {

struct Narrator {
  using Text = std::string;

  Text operator()(const client::Deploying& told) const {
    return told.is_answer ? "has an answer to a placement " + told.refusal : "is deploying";
  }
  Text operator()(const client::Joined& /*told*/) const { return "has joined"; }
  Text operator()(const client::Ticked& told) const { return fmt::format("has tick {}", told.tick.count); }
  Text operator()(const client::SkippedAhead& told) const {
    return fmt::format("skips to {}", told.to.count);
  }
  Text operator()(const client::PhaseChanged& told) const {
    return fmt::format("hears that it is {}", client::phase_names.at(sim::index(told.phase)));
  }
  Text operator()(const client::Desync& told) const { return fmt::format("desync on {}", told.tick.count); }
  Text operator()(const client::Acknowledged& told) const {
    return fmt::format("command {} is promised for {}", told.sequence, told.tick.count);
  }
  Text operator()(const client::Fate& told) const {
    return fmt::format("command {} is {} on {}", told.sequence, told.verdict, told.tick.count);
  }
  Text operator()(const client::Reconnecting& told) const { return "reconnects: " + told.message; }
  Text operator()(const client::Rejoined& told) const {
    return fmt::format("rejoins on {}", told.tick.count);
  }
  Text operator()(const client::Ended& told) const {
    return fmt::format("ends on {}, {}verified: {}", told.tick.count, told.verified ? "" : "un", told.reason);
  }
  Text operator()(const client::Said& told) const { return fmt::format("hears seat {}", number(told.seat)); }
  Text operator()(const client::UnitOptions& /*told*/) const { return "has a unit's options"; }
  Text operator()(const client::Failed& told) const { return "fails: " + told.message; }
};

}  // namespace

FakeDevice::FakeDevice(World& world, FakeHost& host, DevicePlan plan)
    : world_(&world),
      host_(&host),
      plan_(std::move(plan)),
      bot_(plan_.name, world.chance.bits()),
      session_(options_with_desyncs()) {}

client::Options FakeDevice::options_with_desyncs() {
  client::Options options = plan_.options;
  for (const sim::Tick tick : plan_.desyncs) options.faults.push_back(bot_.planted_desync(tick));
  return options;
}

void FakeDevice::step() {
  if (world_->now < plan_.starts_at || !host_->is_created() || is_finished()) return;
  read();
  if (world_->now >= acts_at_) {
    bot_.act(session_);
    acts_at_ = world_->now + world_->chance.milliseconds(0, plan_.max_idle_ms);
    has_news_ = true;
  }
  if (std::exchange(has_news_, false) || session_.wake_at().value_or(Time::max()) <= world_->now) drive();
}

void FakeDevice::reset_connection() {
  if (!wire_) return;
  world_->tell(plan_.name, "has its connection reset");
  world_->count(Happening::reset);
  wire_->to_server.reset();
  wire_->to_client.reset();
}

void FakeDevice::leave_half_open() {
  if (!wire_) return;
  world_->tell(plan_.name, "is left half open");
  world_->count(Happening::half_open);
  wire_->to_server.sever();
  wire_->to_client.sever();
  if (world_->chance.one_in(3)) return;
  (world_->chance.one_in(2) ? wire_->to_server : wire_->to_client).reset();
}

void FakeDevice::stall_network(Time until) {
  if (!wire_) return;
  world_->tell(plan_.name, "has its network stall");
  const int directions = world_->chance.between(1, 3);
  if (directions != 1) wire_->to_server.stall(until);
  if (directions != 2) wire_->to_client.stall(until);
}

void FakeDevice::surrender() {
  world_->tell(plan_.name, "surrenders");
  if (session_.surrender()) has_news_ = true;
}

void FakeDevice::read() {
  const bool is_slow = world_->now < slow_until_;
  if (!wire_ || (is_slow && !world_->chance.one_in(30))) return;
  for (std::string bytes = wire_->to_client.read(); !bytes.empty(); bytes = wire_->to_client.read()) {
    session_.receive(bytes);
    has_news_ = true;
    if (!is_slow) continue;
    world_->count(Happening::slow_read);
    break;
  }
  if (!wire_->to_client.has_ended()) return;
  hang_up();
  session_.disconnect("the connection was closed");
  has_news_ = true;
}

void FakeDevice::drive() {
  while (const std::optional<client::Notice> notice = session_.next(world_->now)) {
    if (world_->story != nullptr) world_->tell(plan_.name, std::visit(Narrator(), *notice));
    bot_.hear(*notice, session_);
    count(*notice);
  }
  const std::string output = session_.take_output();
  if (wire_) wire_->to_server.write(output);
  const client::Request request = session_.take_request();
  if (request != client::Request::none) hang_up();
  if (request == client::Request::connect) connect();
}

void FakeDevice::connect() {
  has_news_ = true;
  const auto wire =
      std::make_shared<Wire>(Wire{Pipe(*world_, plan_.max_delay_ms, std::numeric_limits<std::size_t>::max()),
                                  Pipe(*world_, plan_.max_delay_ms, plan_.window_bytes)});
  if (!host_->accept(wire)) {
    session_.disconnect("nobody listens");
    return;
  }
  wire_ = wire;
  if (world_->now < plan_.calm_at && world_->chance.one_in(12)) {
    // The client gives this attempt up, and its hello may then arrive after the next one's.
    world_->tell(plan_.name, "has its hello held up");
    world_->count(Happening::late_hello);
    wire->to_server.stall(world_->now + world_->chance.milliseconds(50, 450));
    wire->to_client.reset();
  }
  session_.connected();
}

void FakeDevice::hang_up() {
  if (wire_) wire_->to_server.close();
  wire_.reset();
}

void FakeDevice::count(const client::Notice& notice) {
  if (std::holds_alternative<client::Acknowledged>(notice)) world_->count(Happening::acknowledgement);
  if (std::holds_alternative<client::SkippedAhead>(notice)) world_->count(Happening::skip_ahead);
  if (std::holds_alternative<client::Desync>(notice)) world_->count(Happening::desync);
  if (std::holds_alternative<client::Rejoined>(notice)) world_->count(Happening::rejoin);
  if (std::holds_alternative<client::Joined>(notice) && session_.status().tick.count > 0)
    world_->count(Happening::late_join);
}

}  // namespace phalanx::testing
