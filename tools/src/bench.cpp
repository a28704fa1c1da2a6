#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>

#include "commands.hpp"
#include "console.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/proto/delta.hpp"
#include "phalanx/proto/framing.hpp"
#include "phalanx/v1/wire.pb.h"
#include "scripted_battle.hpp"
#include "threads.hpp"

namespace phalanx::tools {
namespace {

using Nanoseconds = std::chrono::duration<double, std::nano>;
using Milliseconds = std::chrono::duration<double, std::milli>;

struct Timing {
  std::int32_t ticks = 0;
  std::int64_t unit_ticks = 0;
  Nanoseconds total{};
  Nanoseconds slowest_tick{};
  sim::Row survivors = 0;
  std::uint64_t hash = 0;
};

struct Traffic {
  std::size_t mirror_bytes = 0;
  std::size_t lockstep_bytes = 0;
};

Timing time_battle(const content::Scenario& scenario, const sim::Executor& executor) {
  ScriptedBattle played(scenario);
  sim::Battle& battle = played.battle();
  battle.use_executor(executor);
  battle.report_events(false);
  Timing timing;
  while (!battle.is_over()) {
    timing.unit_ticks += battle.tables().units.rows();
    const auto start = std::chrono::steady_clock::now();
    played.step();
    timing.hash = battle.hash();
    const Nanoseconds took = std::chrono::steady_clock::now() - start;
    timing.total += took;
    timing.slowest_tick = std::max(timing.slowest_tick, took);
  }
  timing.ticks = battle.tick().count;
  timing.survivors = battle.tables().units.rows();
  print_diagnostics(played.mishaps());
  return timing;
}

std::size_t bytes_on_wire(const v1::ServerMessage& message) {
  const std::string payload = message.SerializeAsString();
  std::string frames;
  if (payload.size() <= proto::default_max_frame_bytes) {
    proto::append_frame(frames, payload);
    return frames.size();
  }
  v1::ServerMessage wrapper;
  for (v1::Part& part : proto::split_into_parts(payload)) {
    *wrapper.mutable_part() = std::move(part);
    proto::append_frame(frames, wrapper.SerializeAsString());
  }
  return frames.size();
}

/// A pass of its own, since making deltas between the timed steps would empty their caches.
Traffic weigh_battle(const content::Scenario& scenario, const sim::Executor& executor) {
  ScriptedBattle played(scenario);
  sim::Battle& battle = played.battle();
  battle.use_executor(executor);
  battle.report_events(false);
  proto::DeltaEncoder deltas(battle.state());
  Traffic traffic;
  while (!battle.is_over()) {
    const sim::TickReport& report = played.step();
    v1::ServerMessage message;
    v1::Tick& tick = *message.mutable_tick();
    tick.set_hash(battle.hash());
    for (std::size_t i = 0; i < report.verdicts.size(); ++i) {
      v1::JudgedCommand& judged = *tick.add_commands();
      *judged.mutable_command() = proto::to_proto(played.commands()[i]);
      judged.set_verdict(proto::to_proto(report.verdicts[i]));
    }
    traffic.lockstep_bytes += bytes_on_wire(message);
    tick.set_tick(battle.tick().count);
    tick.set_base_tick(battle.tick().count - 1);
    *tick.mutable_delta() = deltas.advance(battle.state());
    traffic.mirror_bytes += bytes_on_wire(message);
  }
  return traffic;
}

void print_bench_result(const Timing& timing, const Traffic& traffic, const PlayOptions& options) {
  const double ns_per_unit_tick = timing.total.count() / static_cast<double>(timing.unit_ticks);
  const double ms_per_tick = Milliseconds(timing.total).count() / timing.ticks;
  const double slowest_tick_ms = Milliseconds(timing.slowest_tick).count();
  const double mirror_bytes = static_cast<double>(traffic.mirror_bytes) / timing.ticks;
  const double lockstep_bytes = static_cast<double>(traffic.lockstep_bytes) / timing.ticks;
  if (options.json) {
    print_json_object({{"ns_per_unit_tick", ns_per_unit_tick},
                       {"unit_ticks", timing.unit_ticks},
                       {"ms_per_tick", ms_per_tick},
                       {"slowest_tick_ms", slowest_tick_ms},
                       {"delta_bytes_per_tick", mirror_bytes},
                       {"lockstep_bytes_per_tick", lockstep_bytes},
                       {"ticks", timing.ticks},
                       {"threads", options.threads},
                       {"survivors", timing.survivors},
                       {"hash", sim::hash_text(timing.hash)}});
    return;
  }
  std::cout << "Played " << count_of(timing.ticks, "tick") << " on " << count_of(options.threads, "thread")
            << ": " << count_of(timing.survivors, "survivor") << ", hash " << sim::hash_text(timing.hash)
            << ".\n"
            << std::fixed << std::setprecision(1) << "Step and hash: " << ns_per_unit_tick
            << " ns a unit-tick, " << std::setprecision(3) << ms_per_tick << " ms a tick, " << slowest_tick_ms
            << " ms at worst.\n"
            << std::setprecision(1) << "On the wire: " << mirror_bytes << " bytes a tick to a mirror client, "
            << lockstep_bytes << " to a lockstep client.\n";
}

Exit bench_scenario(const PlayOptions& options, const sim::Registry& registry) {
  const std::optional<content::Scenario> scenario = options.load(registry);
  if (!scenario) return Exit::bad_input;
  const std::unique_ptr<sim::Executor> executor = make_executor(options.threads);
  const Timing timing = time_battle(*scenario, *executor);
  if (timing.unit_ticks == 0) {
    std::cerr << "error: there is nothing to measure: no unit lives through a tick of this battle\n";
    return Exit::bad_input;
  }
  print_bench_result(timing, weigh_battle(*scenario, *executor), options);
  return Exit::fine;
}

}  // namespace

void add_bench(Program& program) {
  const auto options = std::make_shared<PlayOptions>();
  CLI::App* command = program.app->add_subcommand("bench", "Measure a scenario's cost in time and bytes");
  options->add_to(*command);
  command->callback(
      [&program, options] { program.exit = after_flushing(bench_scenario(*options, *program.registry)); });
}

}  // namespace phalanx::tools
