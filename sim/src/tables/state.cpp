#include "phalanx/sim/state.hpp"

#include <algorithm>

namespace phalanx::sim {

const Table* State::find(std::string_view table) const {
  for (const Table& candidate : tables) {
    if (candidate.schema().name == table) return &candidate;
  }
  return nullptr;
}

std::span<const Cell> State::column(std::string_view table, std::string_view name) const {
  const Table* found = find(table);
  if (found == nullptr) return {};
  const auto position = found->find_column(name);
  return position ? found->column(*position) : std::span<const Cell>{};
}

State State::emptied() const {
  State empty;
  for (const Table& table : tables) empty.tables.emplace_back(table.schema());
  return empty;
}

bool State::has_schema_of(const State& other) const {
  return std::ranges::equal(tables, other.tables, {}, &Table::schema, &Table::schema);
}

}  // namespace phalanx::sim
