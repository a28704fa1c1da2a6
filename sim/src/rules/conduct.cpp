#include <array>

#include "rules/compilation.hpp"

namespace phalanx::sim {
namespace {

/// In the order of OverrideDef::Verb.
constexpr auto override_verbs = std::to_array<Key>({
    {"retreat", "The unit walks to this place without fighting, and then stands."},
    {"guard", "The unit goes after enemies near this place, and then goes back."},
    {"follow", "The unit attack-moves along these positions, from the end that is nearer to its home."},
    {"cast", "The unit casts this ability whenever it can."},
    {"consume", "The unit uses up one of this item whenever it can."},
});

void read_place(const Field& field, const Catalog& catalog, OverrideDef& rule) {
  if (field.is(Node::Kind::list) || field.is(Node::Kind::table)) {
    rule.place = field.position(catalog);
    return;
  }
  field.declare({.kind = ValueForm::Kind::choice, .words = std::array<std::string_view, 2>{"home", "here"}});
  const std::string word = field.is(Node::Kind::text) ? field.text() : "";
  rule.is_here = word == "here";
  if (word != "home" && word != "here") field.error(R"(must be "home", "here" or a position such as [0, 5])");
}

std::vector<Point> read_lane(const Field& list, const Catalog& catalog) {
  std::vector<Point> lane;
  const std::vector<Field> entries = list.list();
  if (entries.empty() || entries.front().is(Node::Kind::integer) || entries.front().is(Node::Kind::decimal)) {
    list.error("must be a list of positions, such as [[0, 5], [20, 5]]");
    return lane;
  }
  lane.reserve(entries.size());
  for (const Field& entry : entries) lane.push_back(entry.position(catalog));
  return lane;
}

}  // namespace

OverrideDef read_override(Compilation& compilation, Keys& keys) {
  using Verb = OverrideDef::Verb;
  const Catalog& catalog = compilation.rules.catalog;
  const Field until = keys.optional("until", "Once it holds, it goes on holding until this formula does.");
  const Field within =
      keys.optional("within", "How far from its place a guard goes after enemies; its `vision` by default.");
  OverrideDef rule{
      .condition = compile_formula(
          compilation, keys.optional("if", "The override holds only while this formula does."), {}),
      .until = compile_formula(compilation, until, {})};
  if (const Field player = keys.optional(
          "player",
          "With `human` it is only for a unit that a person plays, and with `computer` only for any other."))
    rule.player = player.choice(std::span(player_names).first(2), Player::computer);
  const std::size_t verb = keys.one_of(override_verbs);
  if (verb == override_verbs.size()) return rule;
  rule.verb = static_cast<Verb>(verb);
  const Field field = keys.optional(override_verbs[verb].name);
  switch (rule.verb) {
    case Verb::retreat:
    case Verb::guard: read_place(field, catalog, rule); break;
    case Verb::follow: rule.lane = read_lane(field, catalog); break;
    case Verb::cast: rule.subject = field.id_in<std::int32_t>(catalog.abilities); break;
    case Verb::consume: rule.subject = field.id_in<std::int32_t>(catalog.items); break;
  }
  if (within) rule.within = within.size();
  if (within && rule.verb != Verb::guard) within.error("goes only with guard");
  if (until && rule.is_one_deed()) until.error("goes only with retreat, guard and follow");
  return rule;
}

std::vector<OverrideId> read_conduct(Compilation& compilation, const Field& list) {
  Rules& rules = compilation.rules;
  std::vector<OverrideId> conduct;
  for (const Field& entry : list.list()) {
    if (!entry.is(Node::Kind::table)) {
      if (const auto id = entry.id_in<OverrideId>(rules.override_names); id != OverrideId::none)
        conduct.push_back(id);
      continue;
    }
    Keys keys(entry, "an override");
    conduct.push_back(static_cast<OverrideId>(rules.overrides.size()));
    rules.overrides.push_back(read_override(compilation, keys));
    keys.reject_unknown();
  }
  return conduct;
}

std::vector<OverrideId> read_named_conduct(const Field& list, const Rules& rules) {
  for (const Field& entry : list.list()) {
    if (!entry.is(Node::Kind::table)) continue;
    entry.error("of a spawn takes only names: write this override under [conduct.NAME], and name it here");
    return {};
  }
  return list.ids_in<OverrideId>(rules.override_names);
}

}  // namespace phalanx::sim
