#pragma once

#include <map>

#include "mistakes/content.hpp"

namespace phalanx::content::mistakes {

/// The ways in which an effect comes to units.
struct Delivery {
  /// As a passive, or with gear that is worn from the start.
  bool at_birth = false;
  /// By an application, which raises `apply` and has a duration.
  bool applied = false;
  /// From an aura, a zone, a terrain or a form, or from gear, where it lasts for as long as those do.
  bool by_field = false;
  bool by_gear = false;
  /// Of the fields, an aura, a form and a zone that an action leaves have a source, and the others have none.
  bool by_sourced_field = false;
  /// By a cast, or by what a cast has led to, so that its `apply` triggers know the spot.
  bool with_spot = false;
  bool by_terrain = false;
  /// Its source can be a unit other than its holder.
  bool from_another = false;
  /// It can come to units that do not list it among their own passives, items or abilities.
  bool to_anyone = false;
  /// From the holder's own side, or from its enemies.
  bool friendly = false;
  bool hostile = false;

  [[nodiscard]] bool comes() const { return at_birth || applied || by_field || by_gear; }
  [[nodiscard]] bool has_source() const { return at_birth || applied || by_sourced_field || by_gear; }
  [[nodiscard]] bool only_friendly() const { return friendly && !hostile; }
  [[nodiscard]] bool only_hostile() const { return hostile && !friendly; }
};

/// By the effect's name. Every effect has an entry.
using Deliveries = std::map<std::string_view, Delivery>;

Deliveries find_deliveries(const CheckedContent& content);

/// Whether a component of an effect that comes in those ways can run where a cast's spot is known.
bool knows_spot(const Node& component, const Delivery& delivery);

}  // namespace phalanx::content::mistakes
