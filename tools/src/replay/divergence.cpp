#include "replay/divergence.hpp"

#include <algorithm>
#include <array>

#include "credits.hpp"
#include "phalanx/content/blueprint.hpp"
#include "replay/narrator.hpp"
#include "trace.hpp"
#include "unit_columns.hpp"

namespace phalanx::tools {
namespace {

CellDifference describe_difference(const sim::Difference& difference, const sim::TableSchema& table,
                                   const Narrator& narrator) {
  CellDifference described{.table = difference.table, .key = difference.key, .column = difference.column};
  for (std::size_t i = 0; i < difference.key.size(); ++i)
    described.row += (i > 0 ? ", " : "") + narrator.cell(table.name, table.columns[i], difference.key[i]);
  if (difference.table == "clock") described.row = "the battle";
  if (difference.ours && difference.theirs) {
    described.a = narrator.cell(table.name, {difference.column, difference.type}, *difference.ours);
    described.b = narrator.cell(table.name, {difference.column, difference.type}, *difference.theirs);
  } else {
    described.column = "exists";
    described.a = difference.ours ? "yes" : "no";
    described.b = difference.theirs ? "yes" : "no";
  }
  return described;
}

/// The name of the ability, item or the like in a row's `subject`, which depends on the row's kind.
std::optional<std::string> name_of_subject(const sim::Catalog& catalog, const sim::State& state,
                                           const sim::Difference& difference) {
  const sim::Row row = state.find(difference.table)->find_rows(difference.key).first;
  const sim::Cell kind = NamedColumn(state, difference.table, "kind")[row];
  const sim::NameList* names = nullptr;
  if (difference.table == "orders") {
    names = content::subjects_of(sim::CommandKind{kind}, catalog);
  } else if (difference.table == "spawn_extras") {
    const std::array lists{&catalog.attributes, &catalog.effects, &catalog.items, &catalog.items};
    if (kind >= 0 && kind < std::ssize(lists)) names = lists.at(static_cast<std::size_t>(kind));
  }
  if (names == nullptr) return std::nullopt;
  return name_at(names->names(), NamedColumn(state, difference.table, "subject")[row]);
}

/// The states have one schema, and both go by the catalog.
std::vector<CellDifference> describe_differences(const sim::Catalog& catalog, const sim::State& a,
                                                 const sim::State& b) {
  const Narrator narrator(catalog,
                          a.column("roster", "id").size() >= b.column("roster", "id").size() ? a : b);
  std::vector<CellDifference> all;
  // Two differences may be joined into one, and one more than is shown tells that there are more.
  for (const sim::Difference& difference : sim::diff(a, b, 2 * Divergence::most_cells + 1)) {
    CellDifference& cell =
        all.emplace_back(describe_difference(difference, a.find(difference.table)->schema(), narrator));
    if (cell.column != "subject") continue;
    cell.a = name_of_subject(catalog, a, difference).value_or(cell.a);
    cell.b = name_of_subject(catalog, b, difference).value_or(cell.b);
  }
  return all;
}

/// Damage dealt is kept in two cells, and neither means much alone, so one entry gives the totals.
void join_damage_dealt(std::vector<CellDifference>& cells, const sim::State& a, const sim::State& b) {
  const auto is_dealt = [](const CellDifference& cell) {
    return cell.table == "roster" && (cell.column == "dealt" || cell.column == "dealt_millions");
  };
  for (CellDifference& cell : cells) {
    if (!is_dealt(cell)) continue;
    cell.column = "dealt";
    cell.a = sim::thousandths_text(DamageDealt(a)[roster_row(a, cell.key.front())]);
    cell.b = sim::thousandths_text(DamageDealt(b)[roster_row(b, cell.key.front())]);
  }
  const auto repeats = std::ranges::unique(cells, [&](const CellDifference& one, const CellDifference& next) {
    return is_dealt(one) && is_dealt(next) && one.key == next.key;
  });
  cells.erase(repeats.begin(), repeats.end());
}

Json event_by_names(const BattleView& battle, std::size_t position, bool with_points) {
  return position < battle.events.size() ? event_json(*battle.catalog, battle.events[position], with_points)
                                         : Json();
}

std::string log_line(const BattleView& battle, std::size_t position) {
  return position < battle.events.size()
             ? Narrator(*battle.catalog, *battle.state).event(battle.events, position)
             : "";
}

}  // namespace

void Divergence::watch(sim::Tick tick, const BattleView& a, const BattleView& b) {
  const bool is_comparable = same_rules_ && a.state->has_schema_of(*b.state);
  if (!in_state_ && !(is_comparable && *a.state == *b.state)) {
    std::vector<CellDifference> cells;
    if (is_comparable) {
      cells = describe_differences(*a.catalog, *a.state, *b.state);
    } else {
      const ComparableStates common = comparable_states(*a.catalog, *a.state, *b.catalog, *b.state);
      if (common.a != common.b) cells = describe_differences(common.catalog, common.a, common.b);
    }
    join_damage_dealt(cells, *a.state, *b.state);
    cells.resize(std::min(cells.size(), most_cells + 1));
    if (!cells.empty()) in_state_ = {tick, std::move(cells)};
  }
  if (in_log_ || (same_rules_ && std::ranges::equal(a.events, b.events))) return;
  const bool with_points = logs_aimed_points(*a.state) && logs_aimed_points(*b.state);
  for (std::size_t i = 0; i < std::max(a.events.size(), b.events.size()) && !in_log_; ++i) {
    if (event_by_names(a, i, with_points) != event_by_names(b, i, with_points))
      in_log_ = {tick, log_line(a, i), log_line(b, i)};
  }
}

ReportTable Divergence::cells() const {
  ReportTable table{"Cells that differ", {{"table"}, {"row"}, {"column"}, {"A"}, {"B"}}};
  if (!in_state_) return table;
  for (const CellDifference& cell : in_state_->cells)
    table.rows.push_back({cell.table, cell.row, cell.column, cell.a, cell.b});
  if (table.rows.size() > most_cells) table.rows.back() = {"and more", nullptr, nullptr, nullptr, nullptr};
  return table;
}

Json Divergence::json() const {
  Json json{{"tick", nullptr}, {"cells", Json::array()}, {"log", nullptr}};
  if (in_log_) json["log"] = {{"tick", in_log_->tick.count}, {"a", in_log_->a}, {"b", in_log_->b}};
  if (!in_state_) return json;
  json["tick"] = in_state_->tick.count;
  for (const CellDifference& cell :
       std::span(in_state_->cells).first(std::min(most_cells, in_state_->cells.size()))) {
    json["cells"].push_back({{"table", cell.table},
                             {"key", cell.key},
                             {"row", cell.row},
                             {"column", cell.column},
                             {"a", cell.a},
                             {"b", cell.b}});
  }
  return json;
}

}  // namespace phalanx::tools
