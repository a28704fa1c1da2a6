#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "replay/divergence.hpp"

namespace phalanx::tools {
namespace {

/// For each type of column that holds a definition, the new number of each old one.
using Renumbering = std::map<sim::ColumnType, std::vector<sim::Cell>>;

std::vector<sim::Cell> absorb_names(sim::NameList& into, const sim::NameList& from) {
  std::vector<sim::Cell> numbers;
  for (const std::string& name : from.names()) {
    if (into.find(name) < 0) into.add({name});
    numbers.push_back(into.find(name));
  }
  return numbers;
}

/// Says whether a column's numbers stand for something that only its own rules can tell.
bool depends_on_rules(const std::string& table, const std::string& column) {
  return column.starts_with("state.") || (table == "conduct" && column == "rule") ||
         (column == "subject" && (table == "orders" || table == "spawn_extras"));
}

std::optional<sim::TableSchema> shared_schema(const sim::TableSchema& a, const sim::TableSchema& b) {
  sim::TableSchema shared{a.name, a.key_columns};
  for (std::size_t i = 0; i < a.columns.size(); ++i) {
    const sim::ColumnSchema& column = a.columns[i];
    const bool is_shared = std::ranges::count(b.columns, column) > 0;
    if (i < a.key_columns && !is_shared) return std::nullopt;
    if (i < a.key_columns || (is_shared && !depends_on_rules(a.name, column.name)))
      shared.columns.push_back(column);
  }
  return shared;
}

void sort_by_key(sim::Table& table) {
  if (table.is_sorted()) return;
  const sim::Table unsorted = table;
  std::vector<sim::Row> order(table.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, [&](sim::Row a, sim::Row b) { return std::is_lt(compare_keys(unsorted, a, unsorted, b)); });
  for (std::size_t column = 0; column < table.columns(); ++column) {
    for (sim::Row row = 0; row < table.rows(); ++row)
      table.set(column, row, unsorted.column(column)[order[row]]);
  }
}

sim::Table projected(const sim::State& state, const sim::TableSchema& schema,
                     const Renumbering& renumbering) {
  sim::Table table(schema);
  table.resize(state.find(schema.name)->rows());
  for (std::size_t i = 0; i < schema.columns.size(); ++i) {
    std::ranges::copy(state.column(schema.name, schema.columns[i].name), table.edit(i).begin());
    const auto numbers = renumbering.find(schema.columns[i].type);
    if (numbers == renumbering.end()) continue;
    for (sim::Cell& cell : table.edit(i)) {
      if (cell >= 0 && std::cmp_less(cell, numbers->second.size())) cell = numbers->second[cell];
    }
  }
  sort_by_key(table);
  return table;
}

}  // namespace

ComparableStates comparable_states(const sim::Catalog& a_names, const sim::State& a,
                                   const sim::Catalog& b_names, const sim::State& b) {
  ComparableStates common{a_names};
  const Renumbering renumbering{
      {sim::ColumnType::unit_type, absorb_names(common.catalog.unit_types, b_names.unit_types)},
      {sim::ColumnType::effect, absorb_names(common.catalog.effects, b_names.effects)},
      {sim::ColumnType::ability, absorb_names(common.catalog.abilities, b_names.abilities)},
      {sim::ColumnType::item, absorb_names(common.catalog.items, b_names.items)}};
  for (const sim::Table& table : a.tables) {
    const sim::Table* other = b.find(table.schema().name);
    const auto schema = other != nullptr ? shared_schema(table.schema(), other->schema()) : std::nullopt;
    if (!schema) continue;
    common.a.tables.push_back(projected(a, *schema, {}));
    common.b.tables.push_back(projected(b, *schema, renumbering));
  }
  return common;
}

}  // namespace phalanx::tools
