#include "scene.hpp"

#include <algorithm>

#include "phalanx/client/abilities.hpp"
#include "phalanx/client/lives.hpp"
#include "phalanx/client/sight.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::sample {
namespace {

/// A column that reads as zeros where the server's state does not have it.
class NamedColumn {
 public:
  NamedColumn(const sim::State& state, std::string_view table, std::string_view column)
      : cells_(state.column(table, column)) {}

  [[nodiscard]] std::size_t size() const { return cells_.size(); }
  sim::Cell operator[](std::size_t row) const { return row < cells_.size() ? cells_[row] : 0; }
  [[nodiscard]] double amount(std::size_t row) const { return (*this)[row] / double{sim::Fixed::scale}; }

 private:
  std::span<const sim::Cell> cells_;
};

bool is_tagged_negative(const sim::Catalog& catalog, sim::Cell effect) {
  if (catalog.effects.name(effect).empty()) return false;
  return std::ranges::count(catalog.effects.labels()[effect].tags, "negative") > 0;
}

UnitView* find_figure(std::vector<UnitView>& figures, sim::Cell unit) {
  const auto found = std::ranges::lower_bound(figures, unit, {}, &UnitView::id);
  return found != figures.end() && found->id == unit ? &*found : nullptr;
}

void add_effects(std::vector<UnitView>& figures, const sim::State& state, const sim::Catalog& catalog) {
  const NamedColumn holder(state, "effects", "holder");
  const NamedColumn effect(state, "effects", "effect");
  const NamedColumn uid(state, "effects", "uid");
  const NamedColumn stacks(state, "effects", "stacks");
  const NamedColumn flags(state, "effects", "flags");
  const NamedColumn source(state, "effects", "source");
  const auto side_of = [&](sim::Cell unit) {
    const UnitView* living = find_figure(figures, unit);
    return living != nullptr
               ? living->team
               : number(client::life_of(state, sim::UnitId{unit}).value_or(client::Life{}).own_team);
  };
  auto figure = figures.begin();
  for (std::size_t row = 0; row < holder.size(); ++row) {
    while (figure != figures.end() && figure->id < holder[row]) ++figure;
    if (figure == figures.end()) break;
    if (figure->id != holder[row] || (flags[row] & bit(sim::InstanceFlag::passive)) != 0) continue;
    // An enemy's buff often comes from a friend of its own that the team does not see.
    const bool is_foreign = side_of(source[row]) != figure->team &&
                            (source[row] != 0 || !client::has_secrets(state, sim::UnitId{figure->id}));
    const bool is_debuff = is_tagged_negative(catalog, effect[row]) || is_foreign;
    figure->effects.push_back({catalog.effects.name(effect[row]), uid[row], stacks[row], is_debuff});
  }
  for (UnitView& each : figures) std::ranges::stable_partition(each.effects, &HeldEffect::is_debuff);
}

}  // namespace

std::vector<UnitView> read_figures(const sim::State& state, const sim::Catalog& catalog) {
  const auto column = [&](std::string_view name) { return NamedColumn(state, "units", name); };
  const NamedColumn id = column("id");
  const NamedColumn team = column(column("allegiance").size() > 0 ? "allegiance" : "team");
  const NamedColumn flags = column("flags");
  const NamedColumn type = column("type");
  const NamedColumn x = column("x");
  const NamedColumn y = column("y");
  const NamedColumn hp = column("base.hp");
  const NamedColumn max_hp = column("value.max_hp");
  const NamedColumn shield = column("shield");
  const NamedColumn ap = column("base.ap");
  std::vector<UnitView> figures;
  figures.reserve(id.size());
  for (std::size_t row = 0; row < id.size(); ++row) {
    figures.push_back({id[row], team[row], catalog.unit_types.name(type[row]), x.amount(row), y.amount(row),
                       hp.amount(row), max_hp.amount(row), shield.amount(row), ap.amount(row),
                       (flags[row] & bit(sim::UnitFlag::prop)) != 0});
  }
  for (const client::Cast& cast : client::casts_in(state)) {
    UnitView* caster = find_figure(figures, number(cast.unit));
    if (caster == nullptr) continue;
    caster->cast = catalog.abilities.name(number(cast.ability));
    caster->channels = cast.is_channel();
  }
  add_effects(figures, state, catalog);
  return figures;
}

std::vector<UnitView> read_corpses(const sim::State& state, const sim::Catalog& catalog) {
  std::vector<UnitView> figures;
  for (const client::Corpse& corpse : client::corpses_in(state)) {
    figures.push_back({number(corpse.unit), number(corpse.team), catalog.unit_types.name(number(corpse.type)),
                       corpse.at.x.raw / double{sim::Fixed::scale},
                       corpse.at.y.raw / double{sim::Fixed::scale}});
  }
  return figures;
}

std::vector<UnitView> read_last_seen(const sim::State& state, const sim::Catalog& catalog) {
  std::vector<UnitView> figures;
  for (const client::Sighting& each : client::sightings_in(state)) {
    if (each.status != sim::Sighting::out_of_sight) continue;
    figures.push_back({number(each.unit), number(each.team), catalog.unit_types.name(number(each.type)),
                       each.at.x.raw / double{sim::Fixed::scale}, each.at.y.raw / double{sim::Fixed::scale}});
  }
  return figures;
}

std::vector<UnitView> read_figures(const client::Deploying& deploying, sim::Team team,
                                   const sim::Catalog& catalog) {
  std::vector<UnitView> figures;
  for (const auto* units : {&deploying.units, &deploying.allied_units}) {
    for (const client::PlacedUnit& unit : *units) {
      figures.push_back({number(unit.unit), number(team), catalog.unit_types.name(number(unit.type)),
                         unit.at.x.raw / double{sim::Fixed::scale},
                         unit.at.y.raw / double{sim::Fixed::scale}});
    }
  }
  return figures;
}

sim::Cell clock_cell(const sim::State& state, std::string_view column) {
  return NamedColumn(state, "clock", column)[0];
}

std::string unit_name(const sim::State& state, const sim::Catalog& catalog, sim::UnitId unit) {
  if (unit == sim::UnitId::none) return "someone unseen";
  const std::optional<client::Life> life = client::life_of(state, unit);
  return std::string(life ? catalog.unit_types.name(number(life->own_type)) : "unit") + " " +
         std::to_string(number(unit));
}

}  // namespace phalanx::sample
