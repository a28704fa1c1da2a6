#pragma once

#include <optional>
#include <span>
#include <string>

#include "phalanx/client/orders.hpp"
#include "phalanx/client/session.hpp"

// Seats, turns and orders in words. Names from a server are in them as they came.

namespace phalanx::sample {

/// Whether seats tell more than teams do: one is not numbered as its team, has a name, or is not a human's.
bool are_worth_naming(std::span<const client::Seat> seats);

/// "seat 2", or "seat 2 (Ana)" if its `meta` has a name.
std::string seat_name(const client::Session& session, sim::SeatId seat);

/// "seat 2 (Ana): team 1, you" or "seat 3: team 2, the computer"
std::string seat_line(const client::Session& session, const client::Seat& seat);

/// "Ana", "you" or "computer", and whether it has given up or ended the turn.
std::string seat_tag(const client::Session& session, const client::Seat& seat);

/// "the computer stands in for seat 2", if anything worth telling has changed.
std::optional<std::string> seat_news(const client::Session& session, const client::Seat& before,
                                     const client::Seat& now);

/// "team 1's turn", or by initiative "knight 3's turn".
std::string turn_text(const client::Session& session);

/// "attack knight 3" or "move to cell 4 5"
std::string order_text(const client::Session& session, const client::QueuedOrder& order);

/// "archer 7: attack knight 3, to finish it"
std::string decision_text(const client::Session& session, const client::Decision& decision);

}  // namespace phalanx::sample
