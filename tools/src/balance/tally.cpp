#include "balance/tally.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "credits.hpp"
#include "phalanx/sim/battle.hpp"

namespace phalanx::tools {
namespace {

void add_sums(BalanceTotals::Units& to, const BalanceTotals::Units& from) {
  using Units = BalanceTotals::Units;
  for (const auto field :
       {&Units::count, &Units::survivors, &Units::ticks_alive, &Units::ticks_possible, &Units::dealt,
        &Units::taken, &Units::healing, &Units::killed, &Units::risen, &Units::dismissed,
        &Units::dealt_by_summons, &Units::ticks_converted, &Units::dealt_converted})
    to.*field += from.*field;
}

/// Counts for each unit while the roster lists it, and then for its kind, so that a long battle takes no more
/// memory than a short one.
class Scorer {
 public:
  explicit Scorer(const sim::Battle& battle)
      : battle_(&battle), effects_(battle.rules().effects.size()), last_in_force_(effects_.size(), -1) {
    note_births();
  }

  void before_tick() {
    const sim::Tables& tables = battle_->tables();
    converted_.clear();
    for (sim::Row row = 0; row < tables.units.rows(); ++row) {
      BalanceTotals::Units& sums = unit(tables.units.id[row]);
      ++sums.ticks_alive;
      if (tables.units.allegiance[row] == tables.units.team[row]) continue;
      ++sums.ticks_converted;
      converted_.push_back(tables.units.id[row]);
    }
    const std::int32_t tick = battle_->tick().count;
    for (sim::Row row = 0; row < tables.effects.rows(); ++row) {
      if (tables.effects.has(row, sim::InstanceFlag::suppressed)) continue;
      const std::size_t effect = index(tables.effects.effect[row]);
      if (std::exchange(last_in_force_[effect], tick) != tick) ++effects_[effect].ticks_in_force;
    }
  }

  void after_tick(std::span<const sim::Event> events) {
    note_births();
    retire_the_forgotten();
    for (const sim::Event& event : events) {
      count_life(event);
      if (event.kind == sim::EventKind::apply && sim::Applied{event.subject} < sim::Applied::ignored)
        ++effects_[index(event.effect)].applications;
    }
    for_each_credit(events, [&](const sim::Event& event, sim::UnitId source, sim::Fixed amount) {
      const bool is_hit = event.kind == sim::EventKind::damage;
      (is_hit ? unit(source).dealt : unit(source).healing) += amount.raw;
      if (is_hit) unit(event.target).taken += amount.raw;
      if (is_hit && std::ranges::binary_search(converted_, source))
        unit(source).dealt_converted += amount.raw;
      if (event.effect == sim::EffectId::none) return;
      BalanceTotals::Effect& effect = effects_[index(event.effect)];
      (is_hit ? effect.damage : effect.healing) += amount.raw;
    });
  }

  BalanceTotals finish() && {
    const sim::Tables& tables = battle_->tables();
    const sim::Catalog& catalog = battle_->rules().catalog;
    BalanceTotals tally{.overloaded = battle_->outcome().ending == sim::Ending::overloaded ? 1 : 0};
    for (sim::Row row = 0; row < tables.units.rows(); ++row) unit(tables.units.id[row]).survivors = 1;
    for (const auto& [id, life] : lives_) retire(life);
    for (auto& [kind, retired] : retired_) {
      BalanceTotals::Units& sums = retired.sums;
      sums.ticks_possible += sums.count * battle_->tick().count;
      add_sums(tally.units[{number(kind.team), std::string(catalog.unit_types.name(number(kind.type)))}],
               sums);
      sums.count -= retired.gone_by_dismissal;
      if (battle_->rules()[kind.type].is_prop) sums.count = sums.survivors = 0;
      add_sums(tally.seats[{kind.team, kind.seat}], sums);
    }
    for (std::size_t i = 0; i < effects_.size(); ++i) {
      if (effects_[i].applications > 0 || effects_[i].ticks_in_force > 0)
        tally.effects[catalog.effects.names()[i]] = effects_[i];
    }
    return tally;
  }

 private:
  struct Kind {
    sim::Team team = sim::Team::none;
    sim::SeatId seat = sim::SeatId::none;
    sim::UnitTypeId type = sim::UnitTypeId::none;

    friend auto operator<=>(const Kind&, const Kind&) = default;
  };

  struct Life {
    Kind kind;
    /// This counts the units of each kind in its line of summoners, any of which may be forgotten first.
    std::map<Kind, std::int64_t> summoners;
    BalanceTotals::Units sums{.count = 1};
  };

  struct Retired {
    BalanceTotals::Units sums;
    std::int64_t gone_by_dismissal = 0;
  };

  /// The roster may forget a unit on any tick after its first.
  void note_births() {
    const sim::RosterTable& roster = battle_->tables().roster;
    for (sim::Row row = roster.table().find_rows(std::array{number(newest_)}).second; row < roster.rows();
         ++row) {
      Life life{{roster.team[row], roster.seat[row], roster.type[row]}};
      if (const auto summoner = lives_.find(roster.summoner[row]); summoner != lives_.end()) {
        life.summoners = summoner->second.summoners;
        ++life.summoners[summoner->second.kind];
      }
      newest_ = roster.id[row];
      lives_.emplace(newest_, std::move(life));
    }
  }

  /// Births are noted first, so that equal numbers mean that nobody has been forgotten.
  void retire_the_forgotten() {
    const std::span<const sim::Cell> listed = battle_->tables().roster.id.cells();
    if (lives_.size() == listed.size()) return;
    std::erase_if(lives_, [&](const auto& entry) {
      if (std::ranges::binary_search(listed, number(entry.first))) return false;
      retire(entry.second);
      return true;
    });
  }

  void retire(const Life& life) {
    Retired& retired = retired_[life.kind];
    add_sums(retired.sums, life.sums);
    if (life.sums.dismissed > 0 && life.sums.survivors == 0) ++retired.gone_by_dismissal;
    for (const auto& [summoner, count] : life.summoners)
      retired_[summoner].sums.dealt_by_summons += count * life.sums.dealt;
  }

  void count_life(const sim::Event& event) {
    using enum sim::EventKind;
    if (event.kind == arrive || event.kind == summon)
      unit(event.target).ticks_possible = -battle_->tick().count;
    if (event.kind == rise) ++unit(event.target).risen;
    if (event.kind != death) return;
    BalanceTotals::Units& sums = unit(event.target);
    ++(sim::Demise{event.subject} == sim::Demise::dismissed ? sums.dismissed : sums.killed);
  }

  /// A tick's events name only units that its roster lists.
  BalanceTotals::Units& unit(sim::UnitId id) {
    return id == sim::UnitId::none ? uncredited_ : lives_.at(id).sums;
  }

  const sim::Battle* battle_;
  std::unordered_map<sim::UnitId, Life> lives_;
  sim::UnitId newest_ = sim::UnitId::none;
  std::map<Kind, Retired> retired_;
  BalanceTotals::Units uncredited_;
  std::vector<BalanceTotals::Effect> effects_;
  std::vector<std::int32_t> last_in_force_;
  /// These fought for another team as the tick began.
  std::vector<sim::UnitId> converted_;
};

}  // namespace

void BalanceTotals::add(const BalanceTotals& other) {
  for (const auto& [key, sums] : other.units) add_sums(units[key], sums);
  for (const auto& [key, sums] : other.seats) add_sums(seats[key], sums);
  for (const auto& [name, sums] : other.effects) {
    for (const auto field :
         {&Effect::applications, &Effect::ticks_in_force, &Effect::damage, &Effect::healing})
      effects[name].*field += sums.*field;
  }
  overloaded += other.overloaded;
}

std::pair<BattleResult, BalanceTotals> play_battle(const content::Scenario& scenario, std::uint64_t seed) {
  sim::Setup setup = scenario.setup;
  setup.seed = seed;
  setup.team_seeds.clear();
  sim::Battle battle(scenario.rules, setup);
  Scorer scorer(battle);
  while (!battle.is_over()) {
    scorer.before_tick();
    scorer.after_tick(battle.step(scenario.commands_at(battle.tick() + 1)).events);
  }
  const BattleResult result{battle.outcome().winner, battle.tick().count,
                            sim::hash({{battle.tables().units.table()}})};
  return {result, std::move(scorer).finish()};
}

}  // namespace phalanx::tools
