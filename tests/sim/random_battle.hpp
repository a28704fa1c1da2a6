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

/// Two sides and what they are told to do, which can be set up either way round.
class RandomBattle {
 public:
  enum class Armies : std::uint8_t { different, mirrored };

  /// The seeds after this one give battles on maps.
  static constexpr std::uint64_t on_a_map = 840'000'000;

  /// A mirror match on a map is fought about x = `middle`.
  RandomBattle(std::uint64_t seed, Armies armies, std::int32_t middle = 0);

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
  };

  void draw_on_map(Dice& dice);
  [[nodiscard]] std::string spawns(bool reflected) const;

  std::uint64_t seed_;
  std::int32_t middle_;
  bool mirrored_;
  bool turns_;
  std::string rules_;
  std::optional<RandomMap> map_;
  std::array<std::vector<Squad>, 2> sides_;
  std::vector<std::pair<std::int32_t, std::string>> zones_;
};

/// All of the state that a reflection must share, by side and place instead of by id.
std::vector<std::int64_t> without_ids(const Battle& battle, bool reflected);

}  // namespace phalanx::sim::testing
