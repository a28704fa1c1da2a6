#include "replay/explain_orders.hpp"

#include <span>
#include <utility>

#include "own_orders.hpp"
#include "phalanx/content/toml_writer.hpp"
#include "replay/narrator.hpp"

namespace phalanx::tools {
namespace {

/// Gives an empty table for a member that is not there.
const sim::Node& member_of(const sim::Node& table, std::string_view key) {
  static const sim::Node absent;
  const sim::Node* member = table.find(key);
  return member != nullptr ? *member : absent;
}

std::string formula_in_words(const sim::Node& formula) {
  return formula.kind == sim::Node::Kind::text ? formula.text : content::toml_value(formula);
}

}  // namespace

WrittenConduct::WrittenConduct(const RecordingFile& recording, sim::UnitId unit) {
  const std::vector<UnitOverride> conduct = conduct_of(recording->state(), unit);
  if (conduct.empty()) return;
  const sim::Node rules = blueprint_of(recording.header()).rules;
  const std::vector<sim::Node>& named = member_of(rules, "conduct").children;
  const std::string type = Narrator(recording.catalog(), recording->state()).type_of(unit);
  const sim::Node& list = member_of(member_of(member_of(rules, "unit"), type), "conduct");
  const std::span<const sim::Node> own =
      list.kind == sim::Node::Kind::list ? std::span(list.children) : std::span(&list, 1);
  // Overrides with names have the first ids, and any other is written in the list of the unit's type.
  for (const UnitOverride& each : conduct) {
    if (index(each.rule) < named.size()) {
      rules_.push_back(named[index(each.rule)]);
      continue;
    }
    rules_.push_back(rules_.size() < own.size() ? own[rules_.size()] : sim::Node{});
    rules_.back().key.clear();
  }
}

std::string WrittenConduct::condition_of(std::int32_t place) const {
  if (place < 1 || std::cmp_greater(place, rules_.size())) return {};
  const sim::Node& rule = rules_[static_cast<std::size_t>(place) - 1];
  const sim::Node* condition = rule.find("if");
  const sim::Node* until = rule.find("until");
  // With an `until` the override outlasts its condition.
  const char* joint = until != nullptr ? ", from when " : ", since ";
  return (condition != nullptr ? joint + formula_in_words(*condition) : "") +
         (until != nullptr ? " until " + formula_in_words(*until) : "");
}

ReportTable WrittenConduct::table(const RecordingFile& recording, sim::UnitId unit) const {
  ReportTable table{
      "Conduct on " + Narrator(recording.catalog(), recording->state()).moment(recording->tick()),
      {{"override"}, {"in_force"}, {"name"}, {"rule"}}};
  for (const UnitOverride& each : conduct_of(recording->state(), unit)) {
    if (table.rows.size() == rules_.size()) break;
    const sim::Node& rule = rules_[table.rows.size()];
    table.rows.push_back({each.place, each.is_in_force ? "yes" : "no",
                          rule.key.empty() ? Json() : Json(rule.key),
                          content::toml_value(rule, {"if", "until"})});
  }
  return table;
}

ReportTable queue_table(const RecordingFile& recording, sim::UnitId unit) {
  const Narrator narrator(recording.catalog(), recording->state());
  ReportTable table{"Orders on " + narrator.moment(recording->tick()), {{"order"}, {"stage"}}};
  for (const QueuedOrder& order : queue_of(recording->state(), unit))
    table.rows.push_back(
        {narrator.action(order.command), name_at(sim::order_stage_names, number(order.stage))});
  return table;
}

}  // namespace phalanx::tools
