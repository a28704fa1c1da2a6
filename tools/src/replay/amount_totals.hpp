#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "phalanx/sim/fixed.hpp"
#include "report_table.hpp"

namespace phalanx::tools {

/// Sums damage or healing by the other party and the means.
class AmountTotals {
 public:
  void add(std::string party, std::string means, sim::Fixed amount) {
    Entry& entry = entries_[{std::move(party), std::move(means)}];
    ++entry.times;
    entry.thousandths += amount.raw;
    total_ += amount.raw;
  }

  [[nodiscard]] Json total() const { return amount_json(total_); }
  [[nodiscard]] std::string total_text() const { return cell_in_words(total(), ReportTable::Style::exact); }

  /// The largest first. `party` heads the first column.
  [[nodiscard]] ReportTable table(std::string title, std::string party) const {
    ReportTable table{
        std::move(title),
        {{std::move(party)}, {"by"}, {"times"}, {"amount"}, {"share", ReportTable::Style::percent}}};
    for (const auto& [key, entry] : entries_) {
      const double share =
          total_ > 0 ? static_cast<double>(entry.thousandths) / static_cast<double>(total_) : 0;
      table.rows.push_back({key.first, key.second, entry.times, amount_json(entry.thousandths), share});
    }
    std::ranges::stable_sort(table.rows, [](const auto& a, const auto& b) { return a[3] > b[3]; });
    return table;
  }

 private:
  struct Entry {
    std::int64_t times = 0;
    std::int64_t thousandths = 0;
  };

  std::map<std::pair<std::string, std::string>, Entry> entries_;
  std::int64_t total_ = 0;
};

}  // namespace phalanx::tools
