#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/command.hpp"
#include "phalanx/sim/result.hpp"

namespace phalanx::sample {

inline constexpr std::size_t max_order_bytes = 1024;

/// Holds back the lines after it: for some ticks, or with 0 until it is the player's turn.
struct Wait {
  std::int32_t ticks = 0;
};
struct PlaceUnit {
  sim::UnitId unit = sim::UnitId::none;
  sim::Point at;
};
struct Say {
  std::string text;
  bool to_all = false;
};
struct AskOptions {
  sim::UnitId unit = sim::UnitId::none;
};
struct ListSeats {};
struct ListUnits {};
struct Ready {};
struct Surrender {};
struct Help {};
struct Quit {};

using Order = std::variant<sim::Command, Wait, PlaceUnit, Say, AskOptions, ListSeats, ListUnits, Ready,
                           Surrender, Help, Quit>;

/// Reads a line that a player typed, such as "cast 3 envenom 7". A name with spaces goes in quotes.
/// `own_units` are those that "all" stands for.
sim::Result<Order> parse_order(const std::string& line, const sim::Catalog& catalog,
                               std::span<const sim::UnitId> own_units = {});

std::vector<std::string> order_help(const sim::Catalog& catalog);

}  // namespace phalanx::sample
