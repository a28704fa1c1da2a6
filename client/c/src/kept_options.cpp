#include "kept_options.hpp"

namespace phalanx::c {
namespace {

/// The names are literals, so each ends in a null.
const char* verdict_text(sim::Verdict verdict) {
  return sim::verdict_names.at(index(verdict)).data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
}

template <class Item>
std::int32_t count_of(const std::vector<Item>& list) {
  return static_cast<std::int32_t>(list.size());
}

}  // namespace

KeptOptions::KeptOptions(const sim::UnitOptions& options) {
  const char* verdict = options.try_again ? "try_again" : verdict_text(options.verdict);
  const bool is_listed = !options.try_again && options.verdict == sim::Verdict::done;
  for (const auto& [cell, ap] : options.move.cells) moves_.push_back({{cell.column, cell.row}, ap.raw});
  for (const sim::ActionOptions& cast : options.abilities)
    abilities_.push_back(keep(cast, verdict_text(cast.verdict)));
  whole_ = {.verdict = verdict,
            .unit = number(options.unit),
            .tick = options.tick.count,
            .move = {.verdict = is_listed ? verdict_text(options.move.verdict) : verdict,
                     .cells = moves_.data(),
                     .cell_count = count_of(moves_),
                     .distance = options.move.distance.raw,
                     .is_cut = options.move.is_cut ? 1 : 0},
            .attack = keep(options.attack, is_listed ? verdict_text(options.attack.verdict) : verdict),
            .abilities = abilities_.data(),
            .ability_count = count_of(abilities_)};
}

phx_action_options KeptOptions::keep(const sim::ActionOptions& action, const char* verdict) {
  std::vector<std::int32_t>& targets = targets_.emplace_back();
  for (const sim::UnitId target : action.targets) targets.push_back(number(target));
  std::vector<phx_cell>& cells = cells_.emplace_back();
  for (const sim::MapCell cell : action.cells) cells.push_back({cell.column, cell.row});
  return {.verdict = verdict,
          .targets = targets.data(),
          .cells = cells.data(),
          .target_count = count_of(targets),
          .cell_count = count_of(cells),
          .ability = number(action.ability),
          .is_cut = action.is_cut ? 1 : 0};
}

}  // namespace phalanx::c
