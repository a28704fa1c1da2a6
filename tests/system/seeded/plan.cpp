#include "system/seeded/plan.hpp"

#include <array>
#include <stdexcept>

namespace phalanx::testing {
namespace {

using namespace std::chrono_literals;

content::Scenario system_scenario(const std::string& name) {
  sim::Diagnostics diagnostics;
  auto scenario =
      content::load_scenario(PHALANX_SOURCE_DIR "/tests/system/scenarios/" + name + ".toml", {}, diagnostics);
  if (!scenario) throw std::runtime_error(diagnostics.error_text());
  return *std::move(scenario);
}

server::MatchSpec random_spec(Chance& chance) {
  static const std::array scenarios{system_scenario("real-time"), system_scenario("turn-based"),
                                    system_scenario("deploying"), system_scenario("allies"),
                                    system_scenario("allies-in-turns")};
  server::MatchSpec spec{.id = "trial", .scenario = scenarios.at(chance.bits() % scenarios.size())};
  spec.policy.speed = chance.between(1, 4);
  spec.policy.turn_time = 500ms;
  if (chance.one_in(2)) spec.policy.stand_in_after = chance.milliseconds(1, 300);
  return spec;
}

server::Limits random_limits(Chance& chance) {
  server::Limits limits;
  limits.handshake_time = 500ms;
  limits.idle_time = chance.milliseconds(800, 1500);
  limits.linger_time = 30s;
  // Longer than any storm, so that every player can be held to the last state.
  limits.return_time = 20s;
  limits.resume_wait = chance.milliseconds(0, 500);
  limits.stall_time = 100ms;
  if (chance.one_in(2)) limits.max_send_queue_bytes = chance.between(50, 600);
  if (chance.one_in(3)) limits.max_server_frame_bytes = chance.between(256, 1024);
  if (chance.one_in(2)) limits.max_commands_per_tick = chance.between(1, 4);
  if (chance.one_in(2)) limits.max_unjudged_commands = chance.between(4, 16);
  return limits;
}

DevicePlan random_device(Chance& chance, std::string name, sim::Tick last_tick) {
  DevicePlan plan{.name = std::move(name)};
  plan.options.match = "trial";
  plan.options.seed = chance.bits();
  plan.options.mode = chance.one_in(2) ? client::Mode::mirror : client::Mode::lockstep;
  plan.options.events = chance.one_in(2);
  plan.options.zstd = chance.one_in(3);
  if (chance.one_in(3)) plan.options.every_ticks = chance.between(2, 10);
  plan.options.timing = {.first_backoff = 20ms,
                         .last_backoff = 500ms,
                         .ping_every = 200ms,
                         .silence = chance.milliseconds(700, 1600),
                         .retry_first_connection = true};
  while (chance.one_in(3)) plan.desyncs.push_back({chance.between(1, last_tick.count)});
  if (chance.one_in(10)) plan.desyncs.push_back(last_tick);
  plan.starts_at = Time(chance.milliseconds(0, 300));
  plan.max_delay_ms = chance.one_in(4) ? 0 : chance.between(1, 80);
  plan.window_bytes = chance.one_in(2) ? chance.between(500, 2000) : 1'000'000;
  plan.max_idle_ms = chance.one_in(5) ? 3000 : chance.between(60, 400);
  return plan;
}

}  // namespace

Plan random_plan(Chance& chance) {
  Plan plan;
  plan.calm_at = Time(chance.milliseconds(2'000, 12'000));
  plan.host.spec = random_spec(chance);
  plan.host.limits = random_limits(chance);
  plan.host.vouches = chance.one_in(2);
  plan.host.max_disk_delay_ms = chance.one_in(4) ? 0 : chance.between(1, 60);

  const sim::Tick last_tick = plan.host.spec.scenario.setup.last_tick;
  for (const sim::SeatSetup& seat : sim::seats_of(plan.host.spec.scenario.setup)) {
    if (seat.player == sim::Player::computer) continue;
    plan.devices.push_back(random_device(chance, "player " + std::to_string(number(seat.id)), last_tick));
    plan.devices.back().options.seat = seat.id;
  }
  DevicePlan& spectator = plan.devices.emplace_back(random_device(chance, "spectator", last_tick));
  spectator.options.spectate = true;
  spectator.starts_at = Time(chance.milliseconds(500, 5000));
  for (DevicePlan& device : plan.devices) device.calm_at = plan.calm_at;
  return plan;
}

}  // namespace phalanx::testing
