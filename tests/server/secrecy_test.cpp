#include <fmt/format.h>

#include <map>

#include "phalanx/proto/delta.hpp"
#include "phalanx/sim/view.hpp"
#include "server/match_support.hpp"
#include "server/secret_matches.hpp"
#include "sim/seeds.hpp"

namespace phalanx::testing {
namespace {

std::array<SecretMatch, 2> pair_of_matches(std::uint64_t seed) {
  return {play_secret_match(seed, 1000 + 2 * seed), play_secret_match(seed, 1001 + 2 * seed)};
}

/// One tick as it really was.
struct TrueTick {
  sim::State battle;
  std::uint64_t hash = 0;
  sim::TeamView view;
  std::vector<sim::Event> events;
  std::vector<proto::RecordedCommand> commands;

  /// Gives the row of `units` that has what the view calls this, if that lives.
  [[nodiscard]] std::optional<std::size_t> row_of(sim::Cell in_view) const {
    const auto [row, end] =
        battle.find("units")->find_rows(std::array{number(view.to_battle(sim::UnitId{in_view}))});
    return row < end ? std::optional<std::size_t>(row) : std::nullopt;
  }
};

std::vector<TrueTick> true_ticks(const SecretMatch& match) {
  proto::MemorySource recording(match.recording);
  proto::Playback playback(recording);
  std::vector<TrueTick> ticks;
  while (playback.step()) {
    ticks.push_back({playback.state(),
                     playback.hash(),
                     sim::TeamView(playback.header()->catalog, playback.state(), sim::Team{1}),
                     {playback.events().begin(), playback.events().end()},
                     {playback.commands().begin(), playback.commands().end()}});
  }
  return ticks;
}

/// Is empty if the streams are the same, and otherwise names the first message that differs.
std::string difference_of(const std::string& ours, const std::string& theirs) {
  if (ours == theirs) return "";
  const std::vector<Said> left = messages_in(ours);
  const std::vector<Said> right = messages_in(theirs);
  for (std::size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
    if (left[i].SerializeAsString() == right[i].SerializeAsString()) continue;
    return "message " + std::to_string(i) + " is of kind " + std::to_string(left[i].body_case()) +
           ", after tick " +
           std::to_string(left[i].has_tick() ? left[i].tick().tick() : left[i].snapshot().tick());
  }
  return "one stream is longer";
}

std::string first_wrong_cell(const std::array<SecretMatch, 2>& pair) {
  const std::vector<TrueTick> ours = true_ticks(pair[0]);
  const std::vector<TrueTick> theirs = true_ticks(pair[1]);
  for (std::size_t tick = 0; tick < std::min(ours.size(), theirs.size()); ++tick) {
    std::string cells;
    for (const sim::Difference& cell : sim::diff(ours[tick].view.state(), theirs[tick].view.state(), 8)) {
      cells += fmt::format("\n{}[{}].{}: {} or {}", cell.table, fmt::join(cell.key, ", "), cell.column,
                           cell.ours.value_or(0), cell.theirs.value_or(0));
    }
    if (!cells.empty()) return fmt::format("the views part on tick {}:{}", tick, cells);
  }
  return "the views are the same";
}

TEST(Secrecy, MatchesThatDifferOnlyInTheUnseenSendATeamTheSameBytes) {
  std::map<std::string, int> listed;
  sim::testing::for_each_seed(
      [&](std::uint64_t seed) {
        const std::array<SecretMatch, 2> pair = pair_of_matches(seed);
        EXPECT_EQ(difference_of(pair[0].stream, pair[1].stream), "") << first_wrong_cell(pair);
        std::map<Said::BodyCase, int> counts;
        for (const Said& said : messages_in(pair[0].stream)) {
          ++counts[said.body_case()];
          const v1::UnitOptions& options = said.options();
          if (options.try_again()) ++listed["refusals"];
          if (options.abilities_size() < 2) continue;
          listed["moves"] += options.move().cells_size();
          listed["targets"] += options.abilities(0).targets_size();
          listed["aims"] += options.abilities(1).cells_size();
        }
        EXPECT_GE(counts[Said::kTick], 30);
        EXPECT_GE(counts[Said::kAcknowledgement], 5);
        EXPECT_GE(counts[Said::kEnd], 3);
        EXPECT_EQ(messages_in(pair[0].stream).back().refusal().reason(), v1::REASON_MATCH_OVER);
      },
      30);
  for (const char* what : {"moves", "targets", "aims", "refusals"}) EXPECT_GT(listed[what], 10) << what;
}

/// Rewrites a message as a server with some fault would have sent it.
using Leak = std::function<void(const TrueTick&, Said&)>;

/// The message then has the whole of a view that has been changed, in place of its delta.
Leak leak_in_state(const std::function<void(const TrueTick&, sim::State&)>& change) {
  return [change](const TrueTick& truth, Said& said) {
    if (!said.has_tick()) return;
    sim::State view = truth.view.state();
    change(truth, view);
    *said.mutable_tick()->mutable_delta() = proto::make_snapshot(view);
  };
}

sim::Table& table_in(sim::State& state, std::string_view name) {
  return *std::ranges::find(state.tables, name, [](const sim::Table& table) { return table.schema().name; });
}

std::span<sim::Cell> column_in(sim::State& state, std::string_view table, std::string_view column) {
  sim::Table& found = table_in(state, table);
  return found.edit(found.find_column(column).value_or(0));
}

Leak leak_table(const std::string& table) {
  return leak_in_state(
      [=](const TrueTick& truth, sim::State& view) { table_in(view, table) = *truth.battle.find(table); });
}

/// The view must have all the table's rows.
Leak leak_column(const std::string& table, const std::string& column) {
  return leak_in_state([=](const TrueTick& truth, sim::State& view) {
    std::ranges::copy(truth.battle.column(table, column), column_in(view, table, column).begin());
  });
}

/// Shows a column of the units in sight. With `is_id`, it is at least in the view's own ids.
Leak leak_of_seen_units(const std::string& column, bool is_id = false) {
  return leak_in_state([=](const TrueTick& truth, sim::State& view) {
    const std::span<const sim::Cell> ids = truth.view.state().column("units", "id");
    for (std::size_t row = 0; row < ids.size(); ++row) {
      const sim::Cell cell = truth.battle.column("units", column)[truth.row_of(ids[row]).value_or(0)];
      column_in(view, "units", column)[row] = is_id ? number(truth.view.to_view(sim::UnitId{cell})) : cell;
    }
  });
}

/// Adds the rows that seen enemies have in a table of units' things, under the view's ids.
Leak leak_rows_of_seen_units(const std::string& table) {
  return leak_in_state([=](const TrueTick& truth, sim::State& view) {
    const sim::Table& all = *truth.battle.find(table);
    sim::Table& shown = table_in(view, table);
    shown.resize(0);
    for (const sim::Cell id : truth.view.state().column("units", "id")) {
      const auto [first, end] = all.find_rows(std::array{number(truth.view.to_battle(sim::UnitId{id}))});
      for (sim::Row row = first; row < end; ++row) {
        shown.resize(shown.rows() + 1);
        for (std::size_t column = 0; column < all.columns(); ++column)
          shown.set(column, shown.rows() - 1, column == 0 ? id : all.column(column)[row]);
      }
    }
  });
}

/// The units of a seat of team 1 head for the westernmost enemy that is not seen.
Leak leak_by_marching(sim::Cell seat) {
  return leak_in_state([=](const TrueTick& truth, sim::State& view) {
    sim::Cell nearest = std::numeric_limits<sim::Cell>::max();
    const std::span<const sim::Cell> x = truth.battle.column("units", "x");
    for (std::size_t row = 0; row < x.size(); ++row) {
      if ((truth.battle.column("units", "seen_by")[row] & 1) == 0) nearest = std::min(nearest, x[row]);
    }
    const std::span<const sim::Cell> seats = truth.view.state().column("units", "seat");
    for (std::size_t row = 0; row < seats.size(); ++row) {
      if (seats[row] == seat) column_in(view, "units", "order_x")[row] = nearest;
    }
  });
}

/// Events of this kind that befall team 1 give the type of their source, seen or not.
Leak leak_source(sim::EventKind kind) {
  return [=](const TrueTick& truth, Said& said) {
    for (const sim::Event& event : truth.events) {
      if (!said.has_tick() || event.kind != kind || event.source == sim::UnitId::none) continue;
      const auto listed = [&](sim::UnitId unit, std::string_view column) {
        return truth.battle.column(
            "roster", column)[truth.battle.find("roster")->find_rows(std::array{number(unit)}).first];
      };
      if (listed(event.target, "team") == 1)
        said.mutable_tick()->add_events()->set_subject(listed(event.source, "type"));
    }
  };
}

Leak leak_commands(const std::function<bool(const sim::Command&)>& is_leaked) {
  return [=](const TrueTick& truth, Said& said) {
    for (const proto::RecordedCommand& each : truth.commands) {
      if (said.has_tick() && is_leaked(each.command))
        *said.mutable_tick()->add_commands()->mutable_command() =
            proto::to_proto(truth.view.to_view(each.command));
    }
  };
}

void leak_verdicts(const TrueTick& truth, Said& said) {
  if (!said.has_tick()) return;
  for (v1::JudgedCommand& judged : *said.mutable_tick()->mutable_commands()) {
    if (judged.verdict() != v1::VERDICT_DONE && truth.row_of(judged.command().target()))
      judged.set_verdict(v1::VERDICT_NO_SIGHT);
  }
}

std::map<std::string, Leak> planted_leaks() {
  return {
      {"units' true ids", leak_of_seen_units("id")},
      {"the count of effect instances", leak_column("clock", "last_uid")},
      {"the roster", leak_table("roster")},
      {"the totals of the forgotten", leak_table("forgotten")},
      {"seeds", leak_column("teams", "seed_low")},
      {"salts", leak_commands([](const sim::Command& each) { return each.kind == sim::CommandKind::salt; })},
      {"an unseen attacker in a hit", leak_source(sim::EventKind::damage)},
      {"an effect's unseen source", leak_source(sim::EventKind::apply)},
      {"projectiles", leak_table("projectiles")},
      {"a seen enemy's target", leak_of_seen_units("target", true)},
      {"a seen enemy's orders", leak_of_seen_units("order")},
      {"a seen enemy's private attribute", leak_of_seen_units("value.gold")},
      {"a seen enemy's cooldowns", leak_rows_of_seen_units("cooldowns")},
      {"a seen enemy's items", leak_rows_of_seen_units("inventory")},
      {"other seats' commands",
       leak_commands([](const sim::Command& each) { return each.sender == sim::Team{2}; })},
      {"whether an unseen unit lives", leak_verdicts},
      {"unseen changes to the terrain", leak_in_state([](const TrueTick& truth, sim::State& view) {
         if (const sim::Table* all = truth.battle.find("terrain_changes"))
           table_in(view, "terrain_changes") = *all;
       })},
      {"a snapshot of a past tick",
       [](const TrueTick& truth, Said& said) {
         if (said.has_snapshot() && said.snapshot().tick() == 30)
           *said.mutable_snapshot()->mutable_state() = proto::make_snapshot(truth.battle);
       }},
      {"the whole state's hash",
       [](const TrueTick& truth, Said& said) {
         if (said.has_tick()) said.mutable_tick()->set_hash(truth.hash);
       }},
      {"the hash at the end",
       [](const TrueTick& truth, Said& said) {
         if (said.has_end()) said.mutable_end()->set_hash(truth.hash);
       }},
      {"the hash in a refusal",
       [](const TrueTick& truth, Said& said) {
         if (said.refusal().has_end()) said.mutable_refusal()->mutable_end()->set_hash(truth.hash);
       }},
      {"a unit that marches on the unseen", leak_by_marching(1)},
      {"a computer that sees through fog", leak_by_marching(2)}};
}

std::string with_leak(const SecretMatch& match, const std::vector<TrueTick>& truth, const Leak& leak) {
  std::string stream;
  for (Said& said : messages_in(match.stream)) {
    // A message has just one of these.
    leak(truth.at(std::max(
             {said.tick().tick(), said.snapshot().tick(), said.end().tick(), said.refusal().end().tick()})),
         said);
    stream += framed(said);
  }
  return stream;
}

TEST(Secrecy, ThoseMatchesShowAPlantedLeakOfEachKind) {
  std::map<std::string, Leak> uncaught = planted_leaks();
  // These two rewrite the stream as the leaks do, and add nothing that team 1 may not know.
  const std::array harmless{leak_of_seen_units("x"), leak_column("clock", "tick")};
  for (std::uint64_t seed = 1; seed <= 12 && !uncaught.empty(); ++seed) {
    const std::array<SecretMatch, 2> pair = pair_of_matches(seed);
    const std::array truths{true_ticks(pair[0]), true_ticks(pair[1])};
    const auto is_caught = [&](const Leak& leak) {
      return !difference_of(with_leak(pair[0], truths[0], leak), with_leak(pair[1], truths[1], leak)).empty();
    };
    ASSERT_TRUE(std::ranges::none_of(harmless, is_caught));
    std::erase_if(uncaught, [&](const auto& named) { return is_caught(named.second); });
  }
  for (const auto& [name, leak] : uncaught) ADD_FAILURE() << "no pair of matches shows a leak of " << name;
}

}  // namespace
}  // namespace phalanx::testing
