#include "phalanx/sim/view.hpp"

#include "phalanx/sim/result.hpp"
#include "tables/hasher.hpp"
#include "view/seen_events.hpp"
#include "view/table_view.hpp"

namespace phalanx::sim {

namespace {

std::size_t count_state_slots(const State& state) {
  const Table* effects = state.find("effects");
  const auto is_slot = [](const ColumnSchema& column) { return column.name.starts_with("state."); };
  return effects != nullptr
             ? static_cast<std::size_t>(std::ranges::count_if(effects->schema().columns, is_slot))
             : 0;
}

template <class Rename>
Command with_units_renamed(Command command, Rename rename) {
  command.unit = rename(command.unit);
  command.target = rename(command.target);
  std::ranges::transform(command.units, command.units.begin(), rename);
  return command;
}

}  // namespace

struct TeamView::Impl {
  Impl(Catalog names, const State& battle, Team team)
      : catalog(std::move(names)), shown(catalog, count_state_slots(battle)), knowledge(team) {
    ensure(catalog.fog && shown.state.has_schema_of(battle), "a view is of a battle under fog");
    for (Table& table : shown.state.tables) tables.emplace_back(table, catalog);
  }

  void update(const State& battle, bool afresh) {
    knowledge.read(battle, afresh);
    for (std::size_t i = 0; i < tables.size(); ++i) {
      if (shown.map_tables && &shown.state.tables[i] == &shown.map_tables->terrain_changes.table()) {
        show_known_terrain(*battle.find("known_terrain"), afresh);
      } else {
        tables[i].update(battle, battle.tables[i], knowledge, afresh);
      }
    }
  }

  void show_known_terrain(const Table& known, bool afresh) {
    if (std::exchange(terrain_edition, known.edition()) == known.edition() && !afresh) return;
    Table& changes = shown.map_tables->terrain_changes.table();
    const auto [first, end] = known.find_rows(std::array{number(knowledge.team())});
    changes.resize(end - first);
    for (std::size_t column = 0; column < changes.columns(); ++column)
      std::ranges::copy(known.column(column + 1).subspan(first, end - first), changes.edit(column).begin());
  }

  Catalog catalog;
  Tables shown;
  Knowledge knowledge;
  std::vector<TableView> tables;
  std::uint64_t terrain_edition = 0;
  Hasher hasher;
};

bool TeamView::can_show(const Catalog& catalog, const State& battle) {
  return catalog.fog && Tables(catalog, count_state_slots(battle)).state.has_schema_of(battle);
}

TeamView::TeamView(const Catalog& catalog, const State& battle, Team team)
    : impl_(std::make_unique<Impl>(catalog, battle, team)) {
  look_at(battle);
}

TeamView::TeamView(TeamView&& other) noexcept = default;
TeamView& TeamView::operator=(TeamView&& other) noexcept = default;
TeamView::~TeamView() = default;

void TeamView::look_at(const State& battle) { impl_->update(battle, true); }
void TeamView::follow(const State& battle) { impl_->update(battle, false); }

Team TeamView::team() const { return impl_->knowledge.team(); }
const State& TeamView::state() const { return impl_->shown.state; }
const Tables& TeamView::tables() const { return impl_->shown; }
std::uint64_t TeamView::hash() const { return impl_->hasher.hash(state(), serial_executor); }

std::vector<Event> TeamView::events(const State& battle, std::span<const Event> all) const {
  return seen_events(battle, impl_->knowledge, impl_->catalog, all);
}

UnitId TeamView::to_battle(UnitId in_view) const {
  return in_view == UnitId::none ? in_view : impl_->knowledge.unit_numbered(number(in_view));
}

UnitId TeamView::to_view(UnitId in_battle) const {
  const Cell known = impl_->knowledge.number_of(number(in_battle));
  return known != 0 || in_battle == UnitId::none ? UnitId{known} : unknown_unit;
}

Command TeamView::to_battle(Command in_view) const {
  return with_units_renamed(std::move(in_view), [this](UnitId unit) { return to_battle(unit); });
}

Command TeamView::to_view(Command in_battle) const {
  return with_units_renamed(std::move(in_battle), [this](UnitId unit) { return to_view(unit); });
}

}  // namespace phalanx::sim
