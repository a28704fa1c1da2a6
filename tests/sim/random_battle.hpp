#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

#include "phalanx/sim/battle.hpp"

namespace phalanx::sim::testing {

/// The standard distributions differ between libraries, so only the engine is used.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::int32_t between(std::int32_t least, std::int32_t most) {
    return least + static_cast<std::int32_t>(engine_() % static_cast<std::uint64_t>(most - least + 1));
  }
  bool one_in(std::int32_t times) { return between(1, times) == 1; }
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[between(0, static_cast<std::int32_t>(choices.size()) - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

/// Random rules that draw on every component, event and action, as TOML.
std::string random_rules(Dice& dice, bool turns);

/// Two sides and what they are told to do, which can be set up either way round.
class RandomBattle {
 public:
  enum class Armies : std::uint8_t { different, mirrored };

  RandomBattle(std::uint64_t seed, Armies armies);

  /// Reflected, x is negated, the teams change numbers, and the spawns come in another order.
  [[nodiscard]] std::string scenario(bool reflected) const;
  /// The next tick's commands, legal or not.
  [[nodiscard]] std::vector<Command> commands(const Battle& battle, bool reflected) const;

 private:
  struct Squad {
    std::string keys;
    std::int32_t x = 0;
    std::int32_t spacing = 0;
  };

  std::uint64_t seed_;
  bool mirrored_;
  bool turns_;
  std::string rules_;
  std::array<std::vector<Squad>, 2> sides_;
  std::vector<std::pair<std::int32_t, std::string>> zones_;
};

/// All of the state that a reflection must share, by side and place instead of by id.
std::vector<std::int64_t> without_ids(const Battle& battle, bool reflected);

}  // namespace phalanx::sim::testing
