#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "phalanx/sim/state.hpp"

namespace phalanx::tools {

/// A column that reads as zeros if the state lacks it, as another release's recording may.
class NamedColumn {
 public:
  NamedColumn(const sim::State& state, std::string_view table, std::string_view name)
      : cells_(state.column(table, name)) {}

  [[nodiscard]] std::size_t rows() const { return cells_.size(); }
  sim::Cell operator[](std::size_t row) const { return row < cells_.size() ? cells_[row] : 0; }

  /// Finds a value's row. The column must ascend.
  [[nodiscard]] std::optional<std::size_t> find(sim::Cell value) const {
    const auto found = std::ranges::lower_bound(cells_, value);
    if (found == cells_.end() || *found != value) return std::nullopt;
    return found - cells_.begin();
  }

 private:
  std::span<const sim::Cell> cells_;
};

}  // namespace phalanx::tools
