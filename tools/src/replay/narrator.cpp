#include "replay/narrator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "console.hpp"
#include "credits.hpp"
#include "viewpoint.hpp"

namespace phalanx::tools {
namespace {

using sim::to_string;

std::string stacks_of(const sim::Event& event) {
  return count_of(event.amount.raw / sim::Fixed::scale, "stack");
}

std::string heal_in_stages(const sim::Event& event) {
  std::string stages = to_string(event.raw);
  if (event.reacted != event.raw) stages += fmt::format(" > {} after reactions", to_string(event.reacted));
  if (event.amount != event.reacted) stages += fmt::format(" > {} to full health", to_string(event.amount));
  return stages;
}

std::string removal_in_words(const sim::Event& event) {
  switch (sim::Removal{event.subject}) {
    case sim::Removal::expired: return "it expired";
    case sim::Removal::dispelled: return "it was dispelled";
    case sim::Removal::no_stacks: return "it had no stacks left";
    case sim::Removal::unequipped: return "its item was taken off";
    case sim::Removal::holder_died: return "its holder died";
  }
  return "?";
}

template <class Names>
std::string flags_in_words(const Names& names, sim::Cell cell) {
  std::vector<std::string> set;
  for (std::int32_t bit = 0; bit < 32; ++bit) {
    if ((static_cast<std::uint32_t>(cell) >> bit & 1U) != 0) set.push_back(name_at(names, bit));
  }
  return set.empty() ? "none" : fmt::to_string(fmt::join(set, "+"));
}

/// In the order of sim::WalkerFlag.
constexpr std::array<std::string_view, 2> walker_flag_names{"needs_route", "waiting"};

std::string choice_in_words(std::string_view table, std::string_view column, sim::Cell cell) {
  if (column == "ending") return name_at(sim::ending_names, cell);
  if (column == "order") return name_at(sim::order_names, cell);
  if (table == "spawn_extras" && column == "kind") return name_at(sim::spawn_extra_names, cell);
  if (table == "sightings" && column == "status") return name_at(sim::sighting_names, cell);
  if (column == "player") return name_at(sim::player_names, cell);
  if (column == "stage") return name_at(sim::order_stage_names, cell);
  if (column == "kind") return name_at(sim::command_kind_names, cell);
  if (column == "verdict") return name_at(sim::verdict_names, cell);
  if (column == "blocked") return flags_in_words(sim::control_names, cell);
  if (table == "effects" && column == "flags") return flags_in_words(sim::instance_flag_names, cell);
  if ((table == "units" || table == "corpses") && column == "flags")
    return flags_in_words(sim::unit_flag_names, cell);
  if (table == "walkers" && column == "flags") return flags_in_words(walker_flag_names, cell);
  return std::to_string(cell);
}

std::string integer_in_words(std::string_view table, std::string_view column, sim::Cell cell) {
  if (column == "seat" || (table == "seats" && column == "id"))
    return cell == 0 ? "nobody" : fmt::format("seat {}", cell);
  if (table == "zones" && column == "side") return name_at(sim::side_names, cell);
  if ((column == "ends_at" || column == "rots_at" || column == "recharged_at") &&
      cell == sim::Tick::never().count)
    return "never";
  if (column == "spawn" || (table == "spawns" && column == "id")) return fmt::format("spawn {}", cell);
  if (table == "spawns" && column == "times_left" && cell == 0) return "no end";
  const bool is_flag = column == "ended_turn" || column == "in_force" || column == "in_turns" ||
                       (table == "seats" && column == "conceded");
  if (is_flag && (cell == 0 || cell == 1)) return cell == 1 ? "yes" : "no";
  return std::to_string(cell);
}

}  // namespace

std::string spaced(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::string ending_in_words(const proto::RecordedEnding& ending) {
  const sim::Team winner = ending.outcome.winner;
  return (winner == sim::Team::none ? "no winner" : fmt::format("team {} won", number(winner))) + " (" +
         spaced(ending.reason) + ")";
}

std::string Narrator::type_of(sim::UnitId id) const {
  return knows(id) ? name_at(catalog_->unit_types.names(), types_[row_of(id)]) : "unit";
}

std::string Narrator::unit(sim::UnitId id) const {
  if (id == sim::UnitId::none) return is_view_ ? "nobody in sight" : "nobody";
  if (!is_view_) return fmt::format("{} {}", type_of(id), number(id));
  if (!knows(id)) return "an unknown unit";
  return fmt::format("{} {} (true {})", type_of(id), number(id), true_unit_id(*state_, number(id)));
}

std::string Narrator::giver(sim::UnitId id) const {
  if (id != sim::UnitId::none) return unit(id);
  if (is_view_) return "something unseen";
  return catalog_->map ? "a zone or the terrain" : "a zone";
}

std::string Narrator::instance(sim::EffectId effect, sim::EffectUid uid) const {
  std::string name = name_at(catalog_->effects.names(), number(effect));
  if (uid == sim::EffectUid::none) return name;
  const sim::Cell true_uid = is_view_ ? true_effect_uid(*state_, number(uid)) : 0;
  return fmt::format("{} @{}", name, number(uid)) +
         (true_uid != 0 ? fmt::format(" (true @{})", true_uid) : "");
}

std::string Narrator::means(const sim::Event& event) const {
  if (event.effect != sim::EffectId::none) return instance(event.effect, sim::EffectUid::none);
  if (event.kind == sim::EventKind::heal && event.cause == sim::Cause::reaction) return "lifesteal";
  return name_at(sim::cause_names, number(event.cause));
}

std::string Narrator::moment(sim::Tick tick) const {
  return fmt::format("tick {} ({:.1f} s)", tick.count, static_cast<double>(tick.count) / catalog_->tick_rate);
}

std::string Narrator::means_with_id(const sim::Event& event) const {
  return event.effect != sim::EffectId::none ? instance(event.effect, event.effect_uid) : means(event);
}

std::string Narrator::by(const sim::Event& event, bool is_shared) const {
  const std::string what = means_with_id(event);
  return is_shared || event.source == sim::UnitId::none ? what : unit(event.source) + "'s " + what;
}

std::string Narrator::hit(const sim::Event& event) const {
  const std::string type = name_at(catalog_->damage_types.names(), event.subject);
  std::string stages = fmt::format("{} {}", to_string(event.raw), type);
  if (event.reacted != event.raw) stages += fmt::format(" > {} after reactions", to_string(event.reacted));
  if (event.amount != event.reacted) {
    static constexpr std::array defences{"armor", "resist"};
    const bool is_built_in = event.subject >= 0 && std::cmp_less(event.subject, defences.size());
    stages += fmt::format(" > {} after {}", to_string(event.amount),
                          is_built_in ? defences.at(event.subject) : "the formula for " + type);
  }
  if (event.absorbed != sim::Fixed{})
    stages += fmt::format(" > {} after shields", to_string(event.amount - event.absorbed));
  return stages;
}

std::string Narrator::application(const sim::Event& event) const {
  const std::string source = giver(event.source);
  const std::string what = instance(event.effect, event.effect_uid);
  const std::string target = unit(event.target);
  switch (sim::Applied{event.subject}) {
    case sim::Applied::refreshed: return fmt::format("{} refreshes {} on {}", source, what, target);
    case sim::Applied::stacked:
      return fmt::format("{} raises {} on {} to {}", source, what, target, stacks_of(event));
    case sim::Applied::stacked_and_refreshed:
      return fmt::format("{} refreshes {} on {}, and raises it to {}", source, what, target,
                         stacks_of(event));
    case sim::Applied::joined: return fmt::format("{} joins in {} on {}", source, what, target);
    case sim::Applied::blocked: return fmt::format("{} blocks {} from {}", target, what, source);
    case sim::Applied::ignored: return fmt::format("{} applies {} to {}, in vain", source, what, target);
    default:
      return fmt::format("{} applies {} to {}{}", source, what, target,
                         event.amount > sim::Fixed::whole(1) ? ", with " + stacks_of(event) : "");
  }
}

std::string Narrator::change_of_base(const sim::Event& event) const {
  const std::string attribute = name_at(catalog_->attributes.names(), event.subject);
  // The rules of turns give and take points with no effect to name.
  if (event.effect == sim::EffectId::none && event.source == event.target &&
      event.subject == number(sim::AttributeId::ap)) {
    const bool gains = event.amount > sim::Fixed{};
    return fmt::format("{} {} {} {}", unit(event.target), gains ? "gets" : "spends",
                       to_string(gains ? event.amount : -event.amount), attribute);
  }
  return fmt::format("{} adds {} to the {} of {}", by(event, false), to_string(event.amount), attribute,
                     unit(event.target));
}

std::string Narrator::limit_met(const sim::Event& event) const {
  const std::string text = sim::Limit{event.subject} == sim::Limit::amount
                               ? fmt::format("an amount for {} is held at {}", unit(event.target),
                                             to_string(sim::Fixed::highest()))
                               : fmt::format("{} meets the limit on {}", unit(event.target),
                                             name_at(sim::limit_names, event.subject));
  return event.effect == sim::EffectId::none ? text
                                             : text + ", with " + instance(event.effect, event.effect_uid);
}

std::string Narrator::event(std::span<const sim::Event> events, std::size_t position) const {
  const sim::Event& event = events[position];
  std::string shares;
  for (const sim::Event& share : shares_of(events, position))
    shares += fmt::format("{} {} {}", shares.empty() ? "; shares:" : ",", giver(share.source),
                          to_string(share.amount));
  const std::string source = unit(event.source);
  const std::string target = unit(event.target);
  const std::string what = instance(event.effect, event.effect_uid);
  using enum sim::EventKind;
  switch (event.kind) {
    case attack: return fmt::format("{} attacks {}", source, target);
    case cast: return this->cast(event, "casts");
    case cast_start: return this->cast(event, "begins to cast");
    case channel: return this->cast(event, "channels");
    case interrupt: return interruption(event);
    case move: return forced_move(event);
    case survive:
      return fmt::format("{} was dying, and survives with {} hp", target, to_string(event.amount));
    case damage:
      return fmt::format("{} hits {}: {}{}", by(event, !shares.empty()), target, hit(event), shares);
    case heal:
      return fmt::format("{} heals {}: {}{}", by(event, !shares.empty()), target, heal_in_stages(event),
                         shares);
    case share: return fmt::format("{} is credited with {}", source, to_string(event.amount));
    case change: return change_of_base(event);
    case apply: return application(event);
    case remove: return fmt::format("{} leaves {}: {}", what, target, removal_in_words(event));
    case lose_stacks: return fmt::format("{} on {} is down to {}", what, target, stacks_of(event));
    case suppress:
      return fmt::format("{} suppresses {} on {}",
                         sim::Suppression{event.subject} == sim::Suppression::outranked
                             ? "a stronger one of its group"
                             : "an immunity",
                         what, target);
    case resume: return fmt::format("{} acts again on {}", what, target);
    case death: return this->death(event);
    case summon: return fmt::format("{} summons {}", source, target);
    case turn:
      return (event.target == sim::UnitId::none ? fmt::format("team {}", event.subject) : target) +
             " begins its turn";
    case limit: return limit_met(event);
    case miss: return fmt::format("{} evades the attack of {}, by {}", target, source, what);
    case terrain:
      return fmt::format("{} turns {} into {}{}", by(event, false),
                         count_of(event.amount.raw / sim::Fixed::scale, "cell"),
                         name_at(catalog_->terrains.names(), event.subject),
                         event.target == sim::UnitId::none ? "" : ", at " + target);
    case arrive: return fmt::format("{} arrives for team {}", target, team_of(event.target));
    case order: return this->order(events, position);
    case motive: return fmt::format("{} was given that order {}", source, this->motive(event));
    case zone: return zone_left(event);
    case rise: return rising(event);
    case transform: return change_of_form(event);
    case convert: return change_of_side(event);
    case cooldown: return wait_changed(event);
    case copy:
      return fmt::format("{} is {} from {} to {}", what, event.subject == 1 ? "transferred" : "copied",
                         source, target);
  }
  return "?";
}

std::string Narrator::cell(std::string_view table, const sim::ColumnSchema& column, sim::Cell value) const {
  const auto named = [&](const sim::NameList& names) {
    return value < 0 ? "none" : name_at(names.names(), value);
  };
  if (table == "terrain_changes" && column.name == "terrain") return named(catalog_->terrains);
  using enum sim::ColumnType;
  switch (column.type) {
    case amount: return to_string(sim::Fixed{value});
    case tick: return value == sim::Tick::never().count ? "never" : fmt::format("tick {}", value);
    case enumeration:
    case flags: return choice_in_words(table, column.name, value);
    case unit: return this->unit(sim::UnitId{value});
    case effect_uid: return fmt::format("@{}", value);
    case team: return value == 0 ? "no team" : fmt::format("team {}", value);
    case unit_type: return named(catalog_->unit_types);
    case effect: return named(catalog_->effects);
    case ability: return named(catalog_->abilities);
    case item: return named(catalog_->items);
    case integer: return integer_in_words(table, column.name, value);
  }
  return std::to_string(value);
}

}  // namespace phalanx::tools
