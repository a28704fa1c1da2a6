#include "phalanx/client/frame.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "named_table.hpp"

namespace phalanx::client {
namespace {

/// Keeps an item for each row of a table, and reads only the columns that the copy has just taken.
template <class Item>
class RowReader {
 public:
  RowReader(const detail::StateCopy& copy, std::string_view table, std::vector<Item>& items)
      : copy_(&copy), table_(table), items_(&items) {
    const sim::Table* found = copy.state().find(table);
    items.resize(found != nullptr ? found->rows() : 0);
  }

  template <class Take>
  void each(std::string_view column, Take take) {
    if (!copy_->took(table_, column)) return;
    for (auto item = items_->begin(); const sim::Cell cell : copy_->state().column(table_, column))
      take(*item++, cell);
  }

  template <class Field>
  void read(std::string_view column, Field Item::* field) {
    each(column, [field](Item& item, sim::Cell cell) { item.*field = std::bit_cast<Field>(cell); });
  }

 private:
  const detail::StateCopy* copy_;
  std::string_view table_;
  std::vector<Item>* items_;
};

}  // namespace

void Frame::assign(sim::Tick tick, const sim::State& state) { assign(tick, state, {}); }

void Frame::assign(sim::Tick tick, const sim::State& state, const sim::Catalog& catalog) {
  follow(tick, state, catalog, std::nullopt);
}

void Frame::follow(sim::Tick tick, const sim::State& state, const sim::Catalog& catalog,
                   std::optional<std::uint64_t> generation) {
  tick_ = tick;
  if (copy_.take(state, generation)) {
    units_.clear();
    effects_.clear();
    private_attributes_.clear();
    for (std::size_t i = 0; i < catalog.attributes.size(); ++i) {
      if (catalog.attributes.labels()[i].is_private)
        private_attributes_.push_back(catalog.attributes.names()[i]);
    }
  }

  RowReader units(copy_, "units", units_);
  units.read("id", &Unit::id);
  units.read("type", &Unit::type);
  // The state of an earlier release has no allegiance.
  units.read(state.column("units", "allegiance").empty() ? "team" : "allegiance", &Unit::team);
  units.each("x", [](Unit& unit, sim::Cell cell) { unit.at.x = {cell}; });
  units.each("y", [](Unit& unit, sim::Cell cell) { unit.at.y = {cell}; });
  units.read("target", &Unit::target);
  units.read("base.hp", &Unit::hp);
  units.read("value.max_hp", &Unit::max_hp);
  units.read("shield", &Unit::shield);
  units.read("blocked", &Unit::blocked);
  units.read(owner_column(state), &Unit::seat);
  units.each("flags", [](Unit& unit, sim::Cell cell) { unit.is_prop = is_flagged_prop(cell); });

  RowReader effects(copy_, "effects", effects_);
  effects.read("uid", &Effect::uid);
  effects.read("effect", &Effect::effect);
  effects.read("holder", &Effect::holder);
  effects.read("source", &Effect::source);
  effects.read("stacks", &Effect::stacks);
  effects.each("flags", [](Effect& effect, sim::Cell cell) {
    effect.is_suppressed = (static_cast<std::uint32_t>(cell) & bit(sim::InstanceFlag::suppressed)) != 0;
  });
  effects.read("applied_tick", &Effect::applied_tick);
  effects.read("ends_at", &Effect::ends_at);
}

sim::Team Frame::active_team() const { return sim::Team{read_clock(state(), "active_team")}; }

const Unit* Frame::find(sim::UnitId unit) const {
  const auto found = std::ranges::lower_bound(units_, unit, {}, &Unit::id);
  return found != units_.end() && found->id == unit ? &*found : nullptr;
}

std::optional<sim::Fixed> Frame::attribute(sim::UnitId unit, std::string_view name) const {
  const Unit* found = find(unit);
  if (found == nullptr) return std::nullopt;
  if (std::ranges::count(private_attributes_, name) > 0 && has_secrets(state(), unit)) return std::nullopt;
  // hp, mana and ap have only a base.
  for (const char* prefix : {"value.", "base."}) {
    const std::span<const sim::Cell> cells = state().column("units", prefix + std::string(name));
    if (!cells.empty()) return sim::Fixed{cells[found - units_.data()]};
  }
  return std::nullopt;
}

std::span<const Effect> Frame::effects_of(sim::UnitId holder) const {
  return std::ranges::equal_range(effects_, holder, {}, &Effect::holder);
}

}  // namespace phalanx::client
