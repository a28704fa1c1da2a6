#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "phalanx/content/expectation.hpp"
#include "phalanx/sim/command.hpp"
#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/document.hpp"
#include "phalanx/sim/rules.hpp"
#include "phalanx/sim/setup.hpp"

namespace phalanx::content {

struct ScriptedCommand {
  sim::Tick tick;
  sim::Command command;
  sim::Origin origin;
};

/// Where one team may put its units.
struct DeploymentZone {
  sim::Team team = sim::Team::none;
  sim::Point low;
  sim::Point high;

  [[nodiscard]] bool contains(sim::Point at) const {
    return at.x >= low.x && at.x <= high.x && at.y >= low.y && at.y <= high.y;
  }
};

/// A phase before tick 0 in which players place their units. A team with no zone is ready at once.
struct Deployment {
  std::int32_t ticks = 0;
  std::vector<DeploymentZone> zones;
};

/// A battle as its files describe it.
struct Scenario {
  /// The file's stem.
  std::string name;
  std::shared_ptr<const sim::Rules> rules;
  sim::Setup setup;
  /// What `setup` was read from, for recordings.
  sim::Node setup_document;
  /// By tick, and in file order within a tick.
  std::vector<ScriptedCommand> script;
  /// In the same order.
  std::vector<Expectation> expectations;
  /// Whether units could appear after tick 0, by a summons or in a later spawn.
  bool may_summon = false;
  /// `sim::bit` of each kind of command that players may send. `apply` is never among them.
  std::uint32_t player_commands = ~(1U << sim::index(sim::CommandKind::apply));
  std::optional<Deployment> deployment;

  /// The script's commands for one tick.
  [[nodiscard]] std::vector<sim::Command> commands_at(sim::Tick tick) const;
};

/// Values that take the place of a scenario's own, in its set-up and its set-up document.
struct Overrides {
  std::optional<std::int64_t> seed;
  std::optional<std::int32_t> ticks;
  /// The seats that the computer takes, besides those that the files give it.
  std::vector<sim::SeatId> computer_seats;
  bool computer_takes_every_seat = false;
};

/// Reads a scenario and all that it includes. Empty if there were errors. With a `root`, which is a
/// canonical folder that holds the file, an include or a link that leads out of it is an error.
std::optional<Scenario> load_scenario(const std::filesystem::path& file, const sim::Registry& registry,
                                      sim::Diagnostics& diagnostics, const Overrides& overrides = {},
                                      const std::filesystem::path& root = {});

}  // namespace phalanx::content
