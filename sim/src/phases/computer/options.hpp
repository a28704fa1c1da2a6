#pragma once

#include <array>
#include <optional>

#include "phases/computer/scene.hpp"

namespace phalanx::sim {

/// Something that a unit could do if it stood in the right place.
struct Option {
  /// An attack, a cast, or consuming or equipping an item.
  CommandKind kind = CommandKind::attack;
  std::int32_t subject = 0;
  Row target = no_row;
  Fixed ap;
  std::optional<Fixed> range;
  TerrainSet obstacles = 0;
  /// Of doing it once, twice and so on. Only an attack gains from being repeated.
  std::array<Score, Scene::most_attacks> gains{};
  /// How often it must be done to kill, or 0.
  std::int64_t kills_in = 0;

  [[nodiscard]] Score gain() const { return gains.front(); }
  [[nodiscard]] bool is_attack() const { return kind == CommandKind::attack; }
};

/// What the scene's unit could do that passes the designer's filters and gains something. In real time that
/// leaves out the abilities that it casts by itself.
List<Option> list_options(const Scene& scene);

inline bool is_open_from(const Scene& scene, const Option& option, Point at) {
  return would_reach(scene.combat(), scene.unit(), at, option.target, option.range, option.obstacles);
}

Command command_for(const Scene& scene, const Option& option);

/// `count` is how often the unit means to do it.
Motive motive_for(const Scene& scene, const Option& option, std::int64_t count);

/// A number from minus the rules' `variety` to plus that. It is the same all through a turn, and is 0 in real
/// time.
Score whim(const Scene& scene, std::uint64_t about);

}  // namespace phalanx::sim
