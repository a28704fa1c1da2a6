#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "phalanx/sim/duration.hpp"
#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/formula.hpp"
#include "phalanx/sim/grid.hpp"
#include "phalanx/sim/ids.hpp"
#include "phalanx/sim/limits.hpp"
#include "phalanx/sim/selector.hpp"

namespace phalanx::sim {

using Tags = std::bitset<limits::max_tags>;

/// The events that triggers listen for. A holder hears those of one wave in this order.
enum class Signal : std::uint8_t {
  apply,
  expire,
  before_attack,
  cast_start,
  cast,
  interrupted,
  damage_dealt,
  damage_taken,
  healed,
  increase,
  decrease,
  broken,
  miss,
  after_attack,
  turn_end,
  turn_start,
  spawn,
  rise,
  moved,
  dying,
  kill,
  death,
  removed,
};

inline constexpr std::array<std::string_view, 23> signal_names{
    "apply",        "expire",       "before_attack", "cast_start", "cast",     "interrupted",
    "damage_dealt", "damage_taken", "healed",        "increase",   "decrease", "broken",
    "miss",         "after_attack", "turn_end",      "turn_start", "spawn",    "rise",
    "moved",        "dying",        "kill",          "death",      "removed"};

/// Whether an event is between the holder and another party, even one that is not known.
constexpr bool has_other_party(Signal signal) {
  using enum Signal;
  return signal != apply && signal != expire && signal != increase && signal != decrease &&
         (signal < turn_end || signal > moved);
}

/// Whether only the effect that it befalls hears of it.
constexpr bool is_own(Signal signal) {
  return signal == Signal::apply || signal == Signal::expire || signal == Signal::removed;
}

constexpr bool has_amount(Signal signal) {
  return (signal >= Signal::damage_dealt && signal <= Signal::decrease) || signal == Signal::moved;
}
constexpr bool has_ability(Signal signal) {
  return signal >= Signal::cast_start && signal <= Signal::interrupted;
}
constexpr bool has_cause(Signal signal) { return signal < Signal::turn_end; }

/// The other calls that a component can ask for; see Component.
enum class Hook : std::uint8_t {
  shape,
  follow,
  pre_damage,
  pre_heal,
  pre_apply,
  evade,
  absorb,
  immunity,
  group,
  compel,
  tick_pulse,
  turn_pulse,
  drive
};

/// A set of hooks and signals.
class Hooks {
 public:
  void add(Signal signal) { bits_ |= mask(signal); }
  void add(Hook hook) { bits_ |= mask(hook); }
  void add(Hooks other) { bits_ |= other.bits_; }
  [[nodiscard]] bool is_empty() const { return bits_ == 0; }
  [[nodiscard]] bool has(Signal signal) const { return (bits_ & mask(signal)) != 0; }
  [[nodiscard]] bool has(Hook hook) const { return (bits_ & mask(hook)) != 0; }

 private:
  static constexpr std::uint64_t mask(Signal signal) { return std::uint64_t{1} << index(signal); }
  static constexpr std::uint64_t mask(Hook hook) {
    return std::uint64_t{1} << (index(hook) + signal_names.size());
  }

  std::uint64_t bits_ = 0;
};

/// When a component pulses.
struct Beat {
  /// In ticks or turns. A pulse in turns falls at the holder's `turn_end`.
  Duration every;
  /// How many ticks after the application the first pulse falls; 0 for a whole interval.
  std::int32_t first_after_ticks = 0;
  /// 0 for no end.
  std::int32_t pulses = 0;
  /// Whether a refresh starts a beat in ticks again.
  bool restarts = false;
};

/// Ground or weather: a circle, a rectangle or the whole field.
struct ZoneDef {
  std::string name;
  Tags tags;
  /// None for a zone that is only there for a game's components to find.
  EffectId effect = EffectId::none;
  /// The zone is every point within `radius` of the rectangle from `low` to `high`.
  Point low{Fixed::lowest(), Fixed::lowest()};
  Point high{Fixed::highest(), Fixed::highest()};
  Fixed radius;
  Metric metric;
  /// None for every team.
  Team team = Team::none;
  /// It is there for `lasts_ticks` ticks after tick `starts`, and again every `period_ticks` (0: once).
  Tick starts;
  std::int32_t lasts_ticks = limits::max_ticks;
  std::int32_t period_ticks = 0;

  [[nodiscard]] bool is_active(Tick tick) const;
  [[nodiscard]] bool is_within(Point point, Fixed distance) const;
};

}  // namespace phalanx::sim
