#include <fmt/format.h>

#include <algorithm>

#include "phalanx/sim/rules.hpp"
#include "replay/explanation.hpp"
#include "replay/narrator.hpp"

namespace phalanx::tools {
namespace {

std::optional<sim::Battle> battle_at(const RecordingFile& recording, const sim::Registry& registry) {
  if (recording->team() != sim::Team::none) return std::nullopt;
  const auto rules = sim::decode_rules(recording.header().rules, registry);
  if (!rules) return std::nullopt;
  auto battle = sim::Battle::restore(*rules, recording->state());
  return battle ? std::optional(*std::move(battle)) : std::nullopt;
}

sim::Fixed adjusted(sim::Fixed base, std::span<const sim::Adjustment> adjustments) {
  constexpr sim::AttributeId only{0};
  sim::Shape shape;
  shape.reset(1);
  for (const sim::Adjustment& each : adjustments) {
    if (each.layer == sim::Layer::add) shape.add(only, each.amount);
    if (each.layer == sim::Layer::percent) shape.add_percent(only, each.amount);
    if (each.layer == sim::Layer::multiply) shape.multiply(only, each.amount, each.times);
  }
  std::int64_t work = sim::limits::tick_work;
  return shape.value(only, base, work);
}

std::string adjustment_in_words(const sim::Adjustment& adjustment, const Narrator& narrator) {
  std::string amount = to_string(adjustment.amount);
  if (adjustment.layer == sim::Layer::multiply) {
    amount = "x" + amount + (adjustment.times > 1 ? fmt::format("^{}", adjustment.times) : "");
  } else {
    amount = (adjustment.amount.raw > 0 ? "+" : "") + amount +
             (adjustment.layer == sim::Layer::percent ? "%" : "");
  }
  return amount + " " + narrator.instance(adjustment.effect, adjustment.uid);
}

/// What stands in for a unit's base, and why.
struct StandIn {
  sim::Fixed base;
  std::string words;
};

/// Gives nothing unless the modifiers account for the value, as under another revision they may not.
std::optional<std::string> modifiers_in_words(std::span<const sim::Adjustment> adjustments,
                                              const StandIn& start, sim::Fixed value,
                                              const sim::AttributeDef& limits, const Narrator& narrator) {
  const sim::Fixed unlimited = adjusted(start.base, adjustments);
  if (std::clamp(unlimited, limits.min, limits.max) != value) return std::nullopt;
  std::vector<std::string> parts;
  if (!start.words.empty()) parts.push_back(start.words);
  for (const sim::Adjustment& each : adjustments) parts.push_back(adjustment_in_words(each, narrator));
  if (unlimited != value) parts.push_back(fmt::format("held at its {}", unlimited > value ? "max" : "min"));
  return fmt::to_string(fmt::join(parts, ", "));
}

/// A form's own numbers stand in for the bases, and a vision that nobody set is at least the range.
std::optional<StandIn> stand_in_for(const sim::Battle& battle, sim::Row unit, sim::AttributeId attribute) {
  const sim::Tables& tables = battle.tables();
  const sim::UnitTable& units = tables.units;
  if (sim::is_resource(attribute)) return std::nullopt;
  const sim::Fixed own = units.base(attribute)[unit];
  std::optional<StandIn> stand_in;
  const sim::Row listed = tables.roster.table().find_rows(std::array{number(units.id[unit])}).first;
  if (const sim::UnitTypeId form = units.type[unit]; form != tables.roster.type[listed]) {
    for (const auto& [given, amount] : battle.rules()[form].overrides) {
      if (given != attribute || amount == own) continue;
      stand_in = {amount, fmt::format("{} in the form of {}", to_string(amount),
                                      battle.rules().catalog.unit_types.name(number(form)))};
    }
  }
  const sim::Fixed range = units.value(sim::AttributeId::range)[unit];
  if (attribute == sim::AttributeId::vision && !units.has(unit, sim::UnitFlag::vision_is_set) &&
      range > (stand_in ? stand_in->base : own))
    return StandIn{range, to_string(range) + " as its range"};
  return stand_in;
}

}  // namespace

ReportTable attributes_of(const RecordingFile& recording, sim::UnitId unit, const sim::Registry& registry) {
  const sim::Catalog& catalog = recording.catalog();
  const sim::State& state = recording->state();
  const Narrator narrator(catalog, state);
  const std::optional<std::size_t> row = NamedColumn(state, "units", "id").find(number(unit));
  std::optional<sim::Battle> battle = battle_at(recording, registry);
  const std::vector<sim::Adjustment> all =
      battle ? battle->adjustments(unit) : std::vector<sim::Adjustment>();

  ReportTable table{"Attributes on " + narrator.moment(recording->tick()),
                    {{"attribute"}, {"value"}, {"base"}, {"modifiers"}}};
  if (!row) return table;
  for (std::size_t i = 0; i < catalog.attributes.size(); ++i) {
    const auto attribute = static_cast<sim::AttributeId>(i);
    const sim::Fixed base{NamedColumn(state, "units", sim::base_column(catalog, attribute))[*row]};
    const sim::Fixed value{NamedColumn(state, "units", sim::value_column(catalog, attribute))[*row]};
    std::vector<sim::Adjustment> own;
    std::ranges::copy_if(all, std::back_inserter(own),
                         [&](const auto& each) { return each.attribute == attribute; });
    if (base.raw == 0 && value.raw == 0 && own.empty()) continue;
    std::ranges::stable_sort(own, {}, &sim::Adjustment::layer);
    const bool has_limits = battle && !sim::is_resource(attribute) && i < battle->rules().attributes.size();
    const auto stand_in =
        has_limits ? stand_in_for(*battle, static_cast<sim::Row>(*row), attribute) : std::nullopt;
    const auto modifiers =
        modifiers_in_words(own, stand_in.value_or(StandIn{base}), value,
                           has_limits ? battle->rules()[attribute] : sim::AttributeDef{}, narrator);
    table.rows.push_back(
        {catalog.attributes.names()[i], amount_json(value.raw), amount_json(base.raw),
         modifiers.value_or(recording->team() == sim::Team::none ? "this build cannot tell which"
                                                                 : "a view does not tell which")});
  }
  return table;
}

}  // namespace phalanx::tools
