#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "phalanx/sim/battle.hpp"
#include "sim/random_map.hpp"

namespace phalanx::sim::testing {

/// Random rules that draw on every component, event and action, as TOML.
std::string random_rules(Dice& dice, bool turns, bool has_map);

/// Random tuning for the computer, and the overrides `c0` to `c4`, none of which names a position.
std::string random_conduct(Dice& dice, bool turns, bool has_map);

/// Two sides and what they are told to do, which can be set up either way round.
class RandomBattle {
 public:
  enum class Armies : std::uint8_t { different, mirrored };

  /// The seeds after this one give battles on maps.
  static constexpr std::uint64_t on_a_map = 840'000'000;

  /// A mirror match on a map is fought about x = `middle`.
  RandomBattle(std::uint64_t seed, Armies armies, std::int32_t middle = 0);

  [[nodiscard]] bool has_fog() const { return seed_ % 7 < 3; }
  /// Reflected, x is negated, the teams change numbers, and the spawns come in another order.
  [[nodiscard]] std::string scenario(bool reflected) const;
  /// The next tick's commands, legal or not.
  [[nodiscard]] std::vector<Command> commands(const Battle& battle, bool reflected) const;

 private:
  struct Squad {
    std::string keys;
    std::int32_t x = 0;
    std::int32_t spacing = 0;
    /// On a map, in place of those two.
    Point at;
    /// One of its side's two seats, from 1, or 0 for nobody.
    std::int32_t owner = 1;
  };

  void draw_on_field(Dice& dice);
  void draw_on_map(Dice& dice);
  void draw_seats_and_waves(Dice& dice);
  [[nodiscard]] std::string seats(bool reflected) const;
  [[nodiscard]] SeatId seat_of(Team team, std::int32_t owner) const;
  void add_commands_of(std::int32_t side, const Battle& battle, bool reflected,
                       std::vector<Command>& commands) const;
  void add_servers_commands(Tick tick, bool reflected, std::vector<Command>& commands) const;
  [[nodiscard]] std::string spawns(bool reflected) const;

  std::uint64_t seed_;
  std::int32_t middle_;
  bool mirrored_;
  bool turns_;
  std::string rules_;
  std::optional<RandomMap> map_;
  std::array<std::vector<Squad>, 2> sides_;
  std::vector<std::pair<std::int32_t, std::string>> zones_;
  /// With these, each side has two seats. True is for the computer.
  std::optional<std::array<std::array<bool, 2>, 2>> computers_;
  std::array<Point, 3> lane_;
};

/// All of the state that a reflection must share, by side and place instead of by id.
std::vector<std::int64_t> without_ids(const Battle& battle, bool reflected);

}  // namespace phalanx::sim::testing
