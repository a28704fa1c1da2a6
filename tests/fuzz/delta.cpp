// Applies a forged delta to a real state, and runs the result as a battle if that accepts it.

#include "phalanx/proto/delta.hpp"

#include <cstdint>
#include <vector>

#include "mutate.hpp"
#include "phalanx/content/scenario.hpp"

namespace {

using namespace phalanx;

constexpr std::size_t max_cells = 1'000'000;

/// Two ticks of a battle in full swing.
struct Moment {
  std::shared_ptr<const sim::Rules> rules;
  sim::State before;
  sim::State after;
};

void add_moments(const char* file, std::vector<Moment>& moments) {
  static const sim::Registry registry;
  sim::Diagnostics diagnostics;
  const auto scenario =
      content::load_scenario(std::filesystem::path(PHALANX_SOURCE_DIR) / file, registry, diagnostics);
  if (!scenario) sim::broken_invariant("the scenario loads");
  sim::Battle battle(scenario->rules, scenario->setup);
  for (int next_moment = 2; !battle.is_over() && next_moment <= 256;) {
    const sim::State before = battle.state();
    battle.step(scenario->commands_at(battle.tick() + 1));
    if (battle.tick().count < next_moment) continue;
    moments.push_back({scenario->rules, before, battle.state()});
    next_moment *= 2;
  }
}

const std::vector<Moment>& all_moments() {
  static const std::vector<Moment> moments = [] {
    std::vector<Moment> found;
    for (const char* file : {"content/packs/autobattler/demo.toml", "content/packs/tactics/ambush.toml",
                             "content/packs/survival/desert.toml", "tests/bench/skirmish.toml"})
      add_moments(file, found);
    return found;
  }();
  return moments;
}

/// Any cell but a key's, or a whole row.
void spoil_a_row(FuzzedDataProvider& input, sim::State& state) {
  sim::Table& table = state.tables[input.ConsumeIntegralInRange<std::size_t>(0, state.tables.size() - 1)];
  if (table.rows() == 0) return;
  const auto row = input.ConsumeIntegralInRange<sim::Row>(0, table.rows() - 1);
  const auto column = input.ConsumeIntegralInRange<std::size_t>(0, table.columns() - 1);
  if (column < table.schema().key_columns) {
    table.erase(std::span(&row, 1));
  } else {
    table.edit(column)[row] = input.ConsumeBool() ? input.ConsumeIntegral<sim::Cell>()
                                                  : input.ConsumeIntegralInRange<sim::Cell>(-2, 64);
  }
}

std::string forge_delta(FuzzedDataProvider& input, const Moment& moment) {
  if (input.ConsumeIntegralInRange(0, 3) == 0) return input.ConsumeRemainingBytesAsString();
  sim::State target = moment.after;
  for (int edits = input.ConsumeIntegralInRange(0, 8); edits > 0; --edits) spoil_a_row(input, target);
  const v1::Delta delta = proto::make_delta(moment.before, target);
  sim::State replica = moment.before;
  sim::ensure(proto::apply_delta(delta, replica) && replica == target, "a true delta gives its state");

  std::string bytes = delta.SerializeAsString();
  while (input.remaining_bytes() > 0) fuzz::mutate(input, bytes);
  return bytes;
}

void run_if_accepted(const Moment& moment, sim::State state) {
  auto battle = sim::Battle::restore(moment.rules, std::move(state));
  for (int ticks = 0; battle && ticks < 4 && !battle->is_over(); ++ticks) battle->step();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  const Moment& moment =
      all_moments()[input.ConsumeIntegralInRange<std::size_t>(0, all_moments().size() - 1)];
  v1::Delta delta;
  if (!delta.ParseFromString(forge_delta(input, moment))) return 0;

  if (auto snapshot = proto::read_snapshot(delta, moment.before, max_cells))
    run_if_accepted(moment, *std::move(snapshot));
  sim::State state = moment.before;
  if (proto::apply_delta(delta, state, max_cells)) {
    run_if_accepted(moment, std::move(state));
  } else {
    sim::ensure(state == moment.before, "a refused delta changes nothing");
  }
  return 0;
}
