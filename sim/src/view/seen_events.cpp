#include "view/seen_events.hpp"

#include <algorithm>

namespace phalanx::sim {

namespace {

class EventFilter {
 public:
  EventFilter(const State& battle, const Knowledge& knowledge, const Catalog& catalog)
      : knowledge_(&knowledge),
        catalog_(&catalog),
        instances_(battle.find("seen_instances")),
        now_(battle.column("clock", "tick").front()),
        status_(battle.column("sightings", "status")),
        came_(battle.column("sightings", "came_tick")),
        left_(battle.column("sightings", "left_tick")) {}

  [[nodiscard]] std::optional<Event> filter(const Event& event) const {
    if (!is_seen(event)) return std::nullopt;
    Event seen = event;
    seen.source = name_of(event.source, event.target);
    seen.target = appears(event.kind) || event.kind == EventKind::turn
                      ? UnitId{knowledge_->name_of(number(event.target))}
                      : name_of(event.target, event.source);
    hide_effect(event, seen);
    hide_places(event, seen);
    return seen;
  }

 private:
  static bool appears(EventKind kind) {
    return kind == EventKind::summon || kind == EventKind::arrive || kind == EventKind::rise;
  }
  static bool is_private(const NameList& names, std::int32_t id) {
    return id >= 0 && std::cmp_less(id, names.size()) &&
           names.labels()[static_cast<std::size_t>(id)].is_private;
  }

  [[nodiscard]] Row sighting_of(UnitId unit) const { return knowledge_->sighting_row(number(unit)); }
  [[nodiscard]] bool is_own(UnitId unit) const { return knowledge_->of(number(unit)) >= Acquaintance::late; }
  [[nodiscard]] bool is_in_sight(UnitId unit) const {
    return knowledge_->of(number(unit)) != Acquaintance::stranger &&
           status_[sighting_of(unit)] == number(Sighting::in_sight);
  }

  /// What a unit did before it came into sight on this tick was not seen, unless it had to do with one of the
  /// team's.
  [[nodiscard]] bool was_watched(UnitId unit, UnitId with) const {
    if (is_own(unit)) return true;
    if (knowledge_->of(number(unit)) == Acquaintance::stranger) return false;
    return (is_in_sight(unit) || left_[sighting_of(unit)] == now_) &&
           (came_[sighting_of(unit)] < now_ || is_own(with));
  }

  [[nodiscard]] UnitId name_of(UnitId unit, UnitId with) const {
    return was_watched(unit, with) ? UnitId{knowledge_->number_of(number(unit))} : UnitId::none;
  }

  /// A kind that is not named here is only for the team of its target.
  [[nodiscard]] bool is_seen(const Event& event) const {
    using enum EventKind;
    const bool sees_source = was_watched(event.source, event.target);
    const bool sees_target = was_watched(event.target, event.source);
    const bool may_know = is_own(event.target) || !is_private(catalog_->effects, number(event.effect));
    switch (event.kind) {
      case turn: return true;
      case attack:
      case cast:
      case cast_start:
      case channel: return sees_source;
      case order:
      case motive:
      case zone: return is_own(event.source);
      case damage:
      case heal:
      case death:
      case interrupt:
      case move:
      case survive:
      case miss:
      case transform:
      case convert: return sees_target;
      case share: return sees_source && sees_target;
      case copy: return sees_source && sees_target && may_know;
      case change:
        return sees_target && (is_own(event.target) || !is_private(catalog_->attributes, event.subject));
      case apply:
      case remove:
      case lose_stacks:
      case suppress:
      case resume: return sees_target && may_know;
      case summon:
      case arrive:
      case rise: return is_in_sight(event.target);
      // These count what may not have been seen.
      case terrain:
      case limit: return false;
      default: return is_own(event.target);
    }
  }

  void hide_effect(const Event& event, Event& seen) const {
    Cell known = 0;
    bool is_on_own = false;
    for (const UnitId holder : {event.target, event.source}) {
      if (known != 0 || event.effect_uid == EffectUid::none || !was_watched(holder, UnitId::none)) continue;
      known = instance_number(*instances_, knowledge_->team(), number(holder), number(event.effect),
                              number(event.effect_uid));
      is_on_own = known != 0 && is_own(holder);
    }
    seen.effect_uid = EffectUid{known};
    const bool is_about_it = event.kind >= EventKind::apply && event.kind <= EventKind::resume;
    if (is_private(catalog_->effects, number(event.effect)) && !is_on_own && !is_about_it &&
        !is_own(event.source)) {
      seen.effect = EffectId::none;
      seen.effect_uid = EffectUid::none;
    }
  }

  /// Where an enemy aims, and where it has gone, may lie in the dark.
  void hide_places(const Event& event, Event& seen) const {
    using enum EventKind;
    const bool aims =
        (event.kind == cast || event.kind == cast_start || event.kind == channel) && !is_own(event.source);
    if (aims || event.kind == move) seen.raw = seen.reacted = {};
    if (event.kind == move && !is_in_sight(event.target)) seen.amount = {};
  }

  const Knowledge* knowledge_;
  const Catalog* catalog_;
  const Table* instances_;
  Cell now_;
  std::span<const Cell> status_;
  std::span<const Cell> came_;
  std::span<const Cell> left_;
};

/// A battle lists what happens at once by its own ids, which would tell a team whose units were born first.
/// So a view has what units do, by the doer, and then what befalls them, by whom it befalls.
std::pair<bool, UnitId> place_in_view(const Event& seen) {
  using enum EventKind;
  const bool is_deed = seen.kind == attack || seen.kind == cast || seen.kind == cast_start ||
                       seen.kind == channel || seen.kind == order || seen.kind == motive || seen.kind == zone;
  return {!is_deed, is_deed ? seen.source : seen.target};
}

}  // namespace

std::vector<Event> seen_events(const State& battle, const Knowledge& knowledge, const Catalog& catalog,
                               std::span<const Event> all) {
  const EventFilter filter(battle, knowledge, catalog);
  std::vector<Event> seen;
  for (const Event& event : all) {
    if (const std::optional<Event> shown = filter.filter(event)) seen.push_back(*shown);
  }
  std::ranges::stable_sort(seen, {}, place_in_view);
  return seen;
}

}  // namespace phalanx::sim
