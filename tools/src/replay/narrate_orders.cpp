// Tells who told a unit to do what, and why.
#include <fmt/format.h>

#include <algorithm>

#include "own_orders.hpp"
#include "phalanx/content/blueprint.hpp"
#include "replay/narrator.hpp"

namespace phalanx::tools {
namespace {

constexpr std::size_t most_members_named = 8;

/// The gain and the danger are left out where the score is all gain.
std::string score_in_words(const sim::Event& motive) {
  std::string text = "score " + to_string(motive.amount);
  if (motive.reacted != sim::Fixed{})
    text +=
        fmt::format(": a gain of {} less a danger of {}", to_string(motive.raw), to_string(motive.reacted));
  return text + "; next best " + to_string(motive.absorbed);
}

}  // namespace

std::string Narrator::seat(sim::SeatId id) const {
  return fmt::format("{} {}", has_own_seat_numbers_ ? "seat" : "team", number(id));
}

std::string Narrator::group(std::span<const sim::UnitId> members) const {
  std::string text;
  for (const sim::UnitId member : members.first(std::min(members.size(), most_members_named)))
    text += (text.empty() ? "" : ", ") + unit(member);
  if (members.size() <= most_members_named) return text;
  return fmt::format("{} and {} more", text, members.size() - most_members_named);
}

std::string Narrator::action(const sim::Command& command) const {
  const bool is_aimed = command.kind == sim::CommandKind::cast_at;
  std::string text = is_aimed ? "cast" : spaced(name_at(sim::command_kind_names, number(command.kind)));
  const sim::NameList* subjects = content::subjects_of(command.kind, *catalog_);
  if (subjects != nullptr) text += " " + name_at(subjects->names(), command.subject);
  if (command.target != sim::UnitId::none)
    text += (subjects != nullptr ? " on " : " ") + unit(command.target);
  if (sim::is_a_move(command.kind) || is_aimed || command.point != sim::Point{})
    text += fmt::format(" {} ({}, {})", is_aimed ? "at" : "to", to_string(command.point.x),
                        to_string(command.point.y));
  return command.queue ? text + ", after its other orders" : text;
}

std::string Narrator::command(const proto::RecordedCommand& recorded) const {
  const sim::Command& command = recorded.command;
  const bool is_done = recorded.verdict == sim::Verdict::done;
  const std::string subject = seat(sim::SeatId{command.subject});
  if (command.kind == sim::CommandKind::salt)
    return fmt::format("the rolls are salted with {}", command.subject);
  if (is_done && command.kind == sim::CommandKind::concede) return subject + " concedes";
  if (is_done && command.kind == sim::CommandKind::stand_in) return "the computer stands in for " + subject;
  if (is_done && command.kind == sim::CommandKind::hand_back)
    return "the computer hands " + subject + " back to its player";
  std::string text =
      (command.from_seat() == sim::SeatId::none ? "the scenario" : seat(command.from_seat())) + " orders";
  if (command.unit != sim::UnitId::none) text += " " + unit(command.unit);
  if (!command.units.empty()) text += " " + group(command.units);
  text += ": " + action(command);
  return is_done ? text
                 : text + "; refused: " + spaced(name_at(sim::verdict_names, number(recorded.verdict)));
}

std::string Narrator::motive(const sim::Event& event) const {
  const auto scored = [&](const std::string& aim) { return aim + " (" + score_in_words(event) + ")"; };
  const auto ruled = [&](const char* aim) {
    return fmt::format("{} (override {})", aim, event.amount.raw / sim::Fixed::scale);
  };
  const std::string whom = event.target == event.source ? "itself" : unit(event.target);
  const bool names_a_unit = event.target != sim::UnitId::none;
  switch (sim::Motive{event.subject}) {
    case sim::Motive::finish: return scored("to kill " + (names_a_unit ? whom : "an enemy"));
    case sim::Motive::harm: return scored("to hurt or hinder " + (names_a_unit ? whom : "the enemy"));
    case sim::Motive::help: return scored("to heal or strengthen " + (names_a_unit ? whom : "its allies"));
    case sim::Motive::advance: return scored("to get nearer to " + (names_a_unit ? whom : "the enemy"));
    case sim::Motive::withdraw: return scored("to be safer" + (names_a_unit ? " from " + whom : ""));
    case sim::Motive::retreat: return ruled("to retreat");
    case sim::Motive::guard: return ruled("to guard its place");
    case sim::Motive::follow: return ruled("to follow its lane");
    case sim::Motive::use: return ruled("as its conduct says");
  }
  return "?";
}

std::string Narrator::order(std::span<const sim::Event> events, std::size_t position) const {
  const sim::Command command = command_of(events[position]);
  if (command.kind == sim::CommandKind::end_turn) {
    if (command.unit != sim::UnitId::none) return "the computer ends the turn of " + unit(command.unit);
    return "the computer ends the turn" +
           (command.subject != 0 ? " of " + seat(sim::SeatId{command.subject}) : "");
  }
  const sim::Event* why = motive_of(events, position);
  const std::string who = why != nullptr && is_of_override(*why)
                              ? unit(command.unit) + " orders itself"
                              : "the computer orders " + unit(command.unit);
  if (why == nullptr) return who + ": " + action(command);
  const bool is_for_a_deed = sim::is_a_move(command.kind) && sim::Motive{why->subject} <= sim::Motive::help;
  return who + ": " + action(command) + (is_for_a_deed ? ", and from there " : ", ") + motive(*why);
}

}  // namespace phalanx::tools
