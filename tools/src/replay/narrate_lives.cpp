// Tells of casts, forced moves, zones, deaths, risings, forms and sides.
#include <fmt/format.h>

#include "replay/narrator.hpp"

namespace phalanx::tools {
namespace {

std::string point_in_words(const sim::Event& event) {
  return fmt::format("({}, {})", to_string(event.raw), to_string(event.reacted));
}

}  // namespace

std::string Narrator::cast(const sim::Event& event, std::string_view verb) const {
  std::string aim = "on " + unit(event.target);
  if (event.target == sim::UnitId::none)
    aim = "at " + (knows_aimed_points_ ? point_in_words(event) : "a point");
  if (event.target == sim::UnitId::none && hides_point(*state_, event)) aim = "with a hidden aim";
  return fmt::format("{} {} {} {}", unit(event.source), verb,
                     name_at(catalog_->abilities.names(), event.subject), aim);
}

std::string Narrator::interruption(const sim::Event& event) const {
  const std::int32_t why = event.amount.raw / sim::Fixed::scale;
  const std::string text = fmt::format("{} is interrupted in {}: {}", unit(event.target),
                                       name_at(catalog_->abilities.names(), event.subject),
                                       spaced(name_at(sim::interruption_names, why)));
  return event.source == sim::UnitId::none ? text : text + ", by " + unit(event.source);
}

std::string Narrator::forced_move(const sim::Event& event) const {
  const std::string what = event.effect == sim::EffectId::none && event.cause == sim::Cause::ability
                               ? "an ability"
                               : means_with_id(event);
  if (is_view_ && (event.source == sim::UnitId::none || event.amount == sim::Fixed{}))
    return fmt::format("{} moves {}", what, unit(event.target));
  const std::string anchor = event.source == sim::UnitId::none ? point_in_words(event) : unit(event.source);
  const sim::Way way{event.subject};
  if (way == sim::Way::onto) return fmt::format("{} teleports {} to {}", what, unit(event.target), anchor);
  return fmt::format("{} moves {} by {}, {} {}", what, unit(event.target), to_string(event.amount),
                     way == sim::Way::away ? "away from" : name_at(sim::way_names, event.subject), anchor);
}

std::string Narrator::zone_left(const sim::Event& event) const {
  const std::string side = name_at(sim::side_names, event.subject);
  return fmt::format("{} leaves a zone of {} at {}, with a radius of {}, for {}", unit(event.source),
                     instance(event.effect, sim::EffectUid::none), point_in_words(event),
                     to_string(event.amount),
                     event.subject == number(sim::Side::all) ? "everyone" : "its " + side);
}

std::string Narrator::wait_changed(const sim::Event& event) const {
  const std::string wait = fmt::format("the wait of {} for {}", unit(event.target),
                                       name_at(catalog_->abilities.names(), event.subject));
  if (event.amount == sim::Fixed{}) return fmt::format("{} ends {}", by(event, false), wait);
  // Where there are turns, only the rules know which of the two a wait counts.
  return fmt::format("{} sets {} to {}{}", by(event, false), wait, to_string(event.amount),
                     catalog_->turns ? "" : " s");
}

std::string Narrator::death(const sim::Event& event) const {
  const std::string target = unit(event.target);
  if (sim::Demise{event.subject} == sim::Demise::dismissed) return target + " is dismissed";
  return event.source == sim::UnitId::none ? target + " dies" : unit(event.source) + " kills " + target;
}

std::string Narrator::rising(const sim::Event& event) const {
  const std::string text = fmt::format("{} rises with {} hp", unit(event.target), to_string(event.amount));
  const bool is_own_doing = event.source == event.target || event.source == sim::UnitId::none;
  return is_own_doing ? text : text + ", raised by " + unit(event.source);
}

std::string Narrator::change_of_form(const sim::Event& event) const {
  const std::string form = name_at(catalog_->unit_types.names(), event.subject);
  return unit(event.target) +
         (form == type_of(event.target) ? " has its own form again" : " takes the form of " + form);
}

std::string Narrator::change_of_side(const sim::Event& event) const {
  return fmt::format("{} now fights for {}team {}", unit(event.target),
                     event.subject == team_of(event.target) ? "its own " : "", event.subject);
}

std::string Narrator::due(client::Due when) const {
  return when.in_turns ? fmt::format("after turn {}", when.at) : "on " + moment({when.at});
}

}  // namespace phalanx::tools
