#include "seat_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "phalanx/sample/describe.hpp"
#include "scene.hpp"

namespace phalanx::sample {
namespace {

std::string given_name(const client::Seat& seat) {
  const sim::Node* name = seat.meta.find("name");
  return name != nullptr ? name->text : "";
}

std::string standing_text(const client::Seat& seat) {
  if (seat.has_conceded) return ", gave up";
  if (seat.player == sim::Player::stand_in) return ", away";
  return seat.has_ended_turn ? ", ended its turn" : "";
}

std::string motive_text(const client::Decision& decision, const std::string& other) {
  switch (decision.motive) {
    case sim::Motive::finish: return "to finish " + other;
    case sim::Motive::harm: return "to harm " + other;
    case sim::Motive::help: return "to help " + other;
    case sim::Motive::advance: return "to close in on " + other;
    case sim::Motive::withdraw: return "to be safer";
    case sim::Motive::retreat: return "to retreat";
    case sim::Motive::guard: return "to guard its place";
    case sim::Motive::follow: return "to follow its lane";
    default: return "by its conduct";
  }
}

}  // namespace

bool are_worth_naming(std::span<const client::Seat> seats) {
  return std::ranges::any_of(seats, [](const client::Seat& seat) {
    return number(seat.id) != number(seat.team) || seat.player != sim::Player::human ||
           !given_name(seat).empty();
  });
}

std::string seat_name(const client::Session& session, sim::SeatId seat) {
  const std::vector<client::Seat> seats = session.seats();
  const auto found = std::ranges::find(seats, seat, &client::Seat::id);
  const std::string name = found != seats.end() ? given_name(*found) : "";
  return fmt::format("seat {}{}", number(seat), name.empty() ? "" : " (" + name + ")");
}

std::string seat_line(const client::Session& session, const client::Seat& seat) {
  const char* player = seat.player == sim::Player::computer ? "the computer" : "a player";
  return fmt::format("{}: team {}, {}{}", seat_name(session, seat.id), number(seat.team),
                     seat.id == session.status().seat ? "you" : player, standing_text(seat));
}

std::string seat_tag(const client::Session& session, const client::Seat& seat) {
  std::string name = seat.id == session.status().seat ? "you" : given_name(seat);
  if (name.empty()) name = seat.player == sim::Player::computer ? "computer" : "player";
  return name + standing_text(seat);
}

std::optional<std::string> seat_news(const client::Session& session, const client::Seat& before,
                                     const client::Seat& now) {
  const auto name = [&] { return seat_name(session, now.id); };
  if (now.has_conceded && !before.has_conceded) return name() + " gives up";
  if (now.player != before.player)
    return now.player == sim::Player::human ? name() + " is back" : "the computer stands in for " + name();
  if (now.has_ended_turn && !before.has_ended_turn) return name() + " ends its turn, and waits for its team";
  return std::nullopt;
}

std::string turn_text(const client::Session& session) {
  const sim::UnitId unit = client::active_unit(session.state());
  if (unit != sim::UnitId::none) return unit_name(session.state(), session.catalog(), unit) + "'s turn";
  return fmt::format("team {}'s turn", clock_cell(session.state(), "active_team"));
}

std::string order_text(const client::Session& session, const client::QueuedOrder& order) {
  using enum sim::CommandKind;
  const sim::Catalog& catalog = session.catalog();
  if (index(order.kind) >= sim::command_kind_names.size()) return "an unknown order";
  std::string text(sim::command_kind_names.at(index(order.kind == cast_at ? cast : order.kind)));
  if (order.kind == cast || order.kind == cast_at) {
    text += fmt::format(" {}", catalog.abilities.name(order.subject));
  } else if (order.kind >= consume && order.kind <= drop) {
    text += fmt::format(" {}", catalog.items.name(order.subject));
  }
  if (is_a_move(order.kind) || order.kind == cast_at)
    return text + (order.kind == cast_at ? " at " : " to ") + place_text(order.point, catalog);
  if (order.target == sim::UnitId::none) return text;
  return text + (order.kind == attack ? " " : " on ") + unit_name(session.state(), catalog, order.target);
}

std::string decision_text(const client::Session& session, const client::Decision& decision) {
  const sim::Command& command = decision.command;
  if (command.kind == sim::CommandKind::end_turn) {
    return command.seat == sim::SeatId::none
               ? "the computer ends the turn"
               : "the computer ends the turn of " + seat_name(session, command.seat);
  }
  const auto name = [&](sim::UnitId unit) { return unit_name(session.state(), session.catalog(), unit); };
  const bool is_named = decision.concerns == command.target && command.target != sim::UnitId::none;
  std::string other = is_named ? "it" : "others";
  if (!is_named && decision.concerns != sim::UnitId::none) other = name(decision.concerns);
  return fmt::format("{}: {}, {}", name(command.unit),
                     order_text(session, {command.kind, command.target, command.subject, command.point}),
                     motive_text(decision, other));
}

}  // namespace phalanx::sample
