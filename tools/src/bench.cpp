#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>

#include "commands.hpp"
#include "console.hpp"
#include "phalanx/proto/delta.hpp"
#include "phalanx/proto/tick_message.hpp"
#include "phalanx/sim/rules.hpp"
#include "phalanx/sim/view.hpp"
#include "scripted_battle.hpp"

namespace phalanx::tools {
namespace {

using Nanoseconds = std::chrono::duration<double, std::nano>;
using Milliseconds = std::chrono::duration<double, std::milli>;

struct BenchOptions : PlayOptions {
  bool no_bytes = false;
};

struct Timing {
  std::int32_t ticks = 0;
  std::int64_t unit_ticks = 0;
  Nanoseconds total{};
  /// The times are sorted, with the shortest first.
  std::vector<Nanoseconds> tick_times;
  sim::Row units = 0;
  sim::Row survivors = 0;
  std::uint64_t hash = 0;
};

struct Traffic {
  std::size_t mirror_bytes = 0;
  std::size_t compressed_bytes = 0;
  std::size_t lockstep_bytes = 0;
  /// Under fog, by team in their order.
  std::vector<std::size_t> view_bytes;
};

/// Empty without fog.
std::vector<sim::TeamView> views_of(const sim::Battle& battle) {
  std::vector<sim::TeamView> views;
  for (const sim::Cell team : battle.tables().teams.id.cells()) {
    if (battle.rules().catalog.fog)
      views.emplace_back(battle.rules().catalog, battle.state(), sim::Team{team});
  }
  return views;
}

Timing time_battle(const content::Scenario& scenario, const sim::Executor& executor) {
  ScriptedBattle played(scenario);
  sim::Battle& battle = played.battle();
  battle.use_executor(executor);
  battle.report_events(false);
  Timing timing{.units = battle.tables().units.rows()};
  std::vector<sim::TeamView> views = views_of(battle);
  while (!battle.is_over()) {
    timing.unit_ticks += battle.tables().units.rows();
    const auto start = std::chrono::steady_clock::now();
    played.step();
    timing.hash = battle.hash();
    for (sim::TeamView& view : views) {
      view.follow(battle.state());
      (void)view.hash();
    }
    const Nanoseconds took = std::chrono::steady_clock::now() - start;
    timing.total += took;
    timing.tick_times.push_back(took);
  }
  std::ranges::sort(timing.tick_times);
  timing.ticks = battle.tick().count;
  timing.survivors = battle.tables().units.rows();
  print_diagnostics(played.mishaps());
  return timing;
}

/// A pass of its own, since making deltas between the timed steps would empty their caches.
Traffic weigh_battle(const content::Scenario& scenario, const sim::Executor& executor) {
  ScriptedBattle played(scenario);
  sim::Battle& battle = played.battle();
  battle.use_executor(executor);
  battle.report_events(false);
  proto::DeltaEncoder deltas(battle.state());
  std::vector<sim::TeamView> views = views_of(battle);
  std::vector<proto::DeltaEncoder> view_deltas;
  view_deltas.reserve(views.size());
  for (const sim::TeamView& view : views) view_deltas.emplace_back(view.state());
  Traffic traffic{.view_bytes = std::vector<std::size_t>(views.size())};
  while (!battle.is_over()) {
    const sim::TickReport& report = played.step();
    std::string commands;
    for (std::size_t i = 0; i < report.verdicts.size(); ++i)
      proto::add_judged_command(commands, played.commands()[i], 0, report.verdicts[i]);
    const proto::TickMessage mirror{battle.hash(), commands, battle.tick(), battle.tick() + -1,
                                    deltas.advance(battle)};
    traffic.lockstep_bytes += proto::frames_of(proto::TickMessage{mirror.hash, commands}, false).size();
    traffic.mirror_bytes += proto::frames_of(mirror, false).size();
    traffic.compressed_bytes += proto::frames_of(mirror, true).size();
    for (std::size_t i = 0; i < views.size(); ++i) {
      views[i].follow(battle.state());
      const proto::TickMessage seen{
          views[i].hash(), {}, battle.tick(), battle.tick() + -1, view_deltas[i].advance(views[i].state())};
      traffic.view_bytes[i] += proto::frames_of(seen, false).size();
    }
  }
  return traffic;
}

std::int64_t peak_resident_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::int64_t{usage.ru_maxrss} * 1024;
}

void print_bench_result(const Timing& timing, const std::optional<Traffic>& traffic,
                        const PlayOptions& options) {
  const std::vector<Nanoseconds>& times = timing.tick_times;
  const double ns_per_unit_tick = timing.total.count() / static_cast<double>(timing.unit_ticks);
  const double ms_per_tick = Milliseconds(timing.total).count() / timing.ticks;
  const double p99_tick_ms = Milliseconds(times[(times.size() * 99 - 1) / 100]).count();
  const double slowest_tick_ms = Milliseconds(times.back()).count();
  const auto a_tick = [&](std::size_t bytes) { return static_cast<double>(bytes) / timing.ticks; };
  if (options.json) {
    nlohmann::ordered_json result{{"ns_per_unit_tick", ns_per_unit_tick},
                                  {"unit_ticks", timing.unit_ticks},
                                  {"ms_per_tick", ms_per_tick},
                                  {"p99_tick_ms", p99_tick_ms},
                                  {"slowest_tick_ms", slowest_tick_ms},
                                  {"peak_resident_bytes", peak_resident_bytes()},
                                  {"units", timing.units},
                                  {"ticks", timing.ticks},
                                  {"threads", options.threads},
                                  {"survivors", timing.survivors},
                                  {"hash", sim::hash_text(timing.hash)}};
    if (traffic) {
      result["delta_bytes_per_tick"] = a_tick(traffic->mirror_bytes);
      result["compressed_bytes_per_tick"] = a_tick(traffic->compressed_bytes);
      result["lockstep_bytes_per_tick"] = a_tick(traffic->lockstep_bytes);
      for (const std::size_t bytes : traffic->view_bytes)
        result["view_bytes_per_tick"].push_back(a_tick(bytes));
    }
    print_json_object(result);
    return;
  }
  std::cout << "Played " << count_of(timing.ticks, "tick") << " on " << count_of(options.threads, "thread")
            << ": " << count_of(timing.survivors, "survivor") << ", hash " << sim::hash_text(timing.hash)
            << ".\n"
            << std::fixed << std::setprecision(1) << "Step and hash: " << ns_per_unit_tick
            << " ns a unit-tick, " << std::setprecision(3) << ms_per_tick << " ms a tick, " << p99_tick_ms
            << " ms at the 99th percentile, " << slowest_tick_ms << " ms at worst.\n";
  if (!traffic) return;
  std::cout << std::setprecision(1) << "On the wire: " << a_tick(traffic->mirror_bytes)
            << " bytes a tick to a mirror client, " << a_tick(traffic->compressed_bytes) << " compressed, "
            << a_tick(traffic->lockstep_bytes) << " to a lockstep client.\n";
  if (traffic->view_bytes.empty()) return;
  std::cout << "Under fog the time includes each team's view, and those take";
  for (const char* before = " "; const std::size_t bytes : traffic->view_bytes)
    std::cout << std::exchange(before, " and ") << a_tick(bytes);
  std::cout << " bytes a tick.\n";
}

Exit bench_scenario(const BenchOptions& options, const sim::Registry& registry) {
  const std::optional<content::Scenario> scenario = options.load(registry);
  if (!scenario) return Exit::bad_input;
  const std::unique_ptr<sim::Executor> executor = options.make_executor();
  const Timing timing = time_battle(*scenario, *executor);
  if (timing.unit_ticks == 0)
    throw Failure(Exit::bad_input,
                  "there is nothing to measure: no unit lives through a tick of this battle");
  print_bench_result(
      timing, options.no_bytes ? std::nullopt : std::optional(weigh_battle(*scenario, *executor)), options);
  return Exit::fine;
}

}  // namespace

void add_bench(Program& program) {
  const auto options = std::make_shared<BenchOptions>();
  CLI::App* command = program.app->add_subcommand("bench", "Measure a scenario's cost in time and bytes");
  options->add_to(*command);
  command->add_flag("--no-bytes", options->no_bytes, "Measure only the time");
  command->callback([&program, options] { program.exit = bench_scenario(*options, *program.registry); });
}

}  // namespace phalanx::tools
