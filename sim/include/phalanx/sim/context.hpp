#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "phalanx/sim/command.hpp"
#include "phalanx/sim/definitions.hpp"
#include "phalanx/sim/detail/attribution.hpp"
#include "phalanx/sim/event.hpp"
#include "phalanx/sim/map.hpp"
#include "phalanx/sim/pool.hpp"
#include "phalanx/sim/table.hpp"

namespace phalanx::sim {

struct LastCommand {
  Tick tick;
  CommandKind kind = CommandKind::stop;
  std::int32_t subject = 0;
  Verdict verdict = Verdict::done;
};

/// A unit as components may see it: position and effects as the tick began, bases as they stood after
/// the last wave. A source that has died reads as it last stood.
class UnitView {
 public:
  UnitView(const Combat& combat, UnitId id);

  [[nodiscard]] UnitId id() const { return id_; }
  [[nodiscard]] bool is_present() const { return row_ != no_row; }
  /// The team that it fights for, and its owner there.
  [[nodiscard]] Team team() const;
  [[nodiscard]] SeatId seat() const;
  [[nodiscard]] Point position() const;
  /// Where it was born. Needs `Vocabulary::keep_homes`.
  [[nodiscard]] std::optional<Point> home() const;
  /// +1 or -1. Multiply any x that you choose by it, or one side gains.
  [[nodiscard]] std::int32_t facing() const;
  [[nodiscard]] Fixed base(AttributeId attribute) const;
  [[nodiscard]] Fixed value(AttributeId attribute) const;
  /// Needs `Vocabulary::keep_last_commands`.
  [[nodiscard]] std::optional<LastCommand> last_command() const;

 private:
  const Combat* combat_;
  UnitId id_;
  Row row_;
};

/// A circle that gives an effect to the units in it for a time.
struct NewZone {
  EffectId effect = EffectId::none;
  Point at;
  Fixed radius;
  /// As its source sees it.
  Side side = Side::enemies;
  Duration duration = Duration::permanent();
};

/// What a component or a game's command can read and do. Nothing happens at once: each action joins the
/// next wave, so that the order in which units are visited never shows. One for a unit that has left is
/// dropped.
class Context {
 public:
  Context(Combat& combat, const Attribution& attribution) : combat_(&combat), attribution_(attribution) {}

  [[nodiscard]] Tick tick() const;
  [[nodiscard]] std::int32_t tick_rate() const;
  [[nodiscard]] UnitView holder() const { return unit(attribution_.holder); }
  [[nodiscard]] UnitView unit(UnitId id) const { return {*combat_, id}; }
  /// Where a unit stands or last stood, if it is known.
  [[nodiscard]] std::optional<Point> place_of(UnitId id) const;
  /// Where the cast that led to this call was aimed, if one did.
  [[nodiscard]] std::optional<Point> spot() const;
  /// Units other than the holder, in source order.
  [[nodiscard]] List<UnitView> units_near(Point point, Fixed distance, Side side) const;
  /// The zones that are there on this tick, in file order.
  [[nodiscard]] List<const ZoneDef*> zones_near(Point point, Fixed distance) const;

  void damage(UnitId to, Fixed amount, DamageTypeId type);
  void heal(UnitId to, Fixed amount);
  void add(UnitId to, AttributeId attribute, Fixed amount);
  void apply(UnitId to, EffectId effect, std::int32_t stacks = 1, Fixed duration_scale = Fixed::whole(1));
  /// Gives a unit the like of the first `count` instances on `from` that a dispel of `tags` could take, with
  /// their stacks, potency and time left. With `takes` they are dispelled there.
  void copy(UnitId to, UnitId from, const Tags& tags, std::int32_t count, bool takes);
  /// From the instances that it held as the tick began, in held order.
  void remove_stacks_of(UnitId from, EffectId effect, std::int32_t count);
  /// Forces a unit to move, as seen from `anchor`. It shows at the end of the tick.
  void move(UnitId unit, Way way, UnitId anchor, Fixed distance);
  void move(UnitId unit, Way way, Point anchor, Fixed distance);
  /// `tags` must outlive the tick, as a component's members do.
  void dispel(UnitId to, const Tags& tags, std::int32_t count);
  /// The new units fight for `beside`, which is their summoner. They stand at a point, or else in front of
  /// it.
  void summon(UnitId beside, UnitTypeId type, std::int32_t count, std::optional<Point> at = std::nullopt,
              Duration lifetime = Duration::permanent());
  /// It is there from the end of the tick. Needs `Vocabulary::keep_zones`.
  void leave_zone(const NewZone& zone);
  /// Brings back a corpse, or a unit that dies on this tick: at a point, or else where it fell. Needs
  /// `Vocabulary::keep_corpses`.
  void revive(UnitId unit, Fixed hp, std::optional<Point> at = std::nullopt, Duration after = {});
  /// A living unit dies with no killer and leaves no corpse. A corpse is gone.
  void dismiss(UnitId unit);
  /// Ends a unit's cast time or its channel.
  void interrupt(UnitId unit);
  /// Adds seconds or turns to the wait for these abilities, or for all if the list is empty.
  /// `Fixed::lowest()` ends the wait. The list must outlive the tick.
  void change_cooldowns(UnitId unit, std::span<const AbilityId> abilities, Fixed change);
  /// Lays a terrain on the cell under a unit, or else at a point, and on the cells within `radius`, where
  /// they have one of the terrains in `only`. It shows at the end of the tick, and does nothing on an open
  /// field.
  void change_terrain(UnitId under, std::optional<Point> at, Fixed radius, TerrainId terrain,
                      TerrainSet only = ~TerrainSet{0});

 protected:
  [[nodiscard]] Combat& combat() const { return *combat_; }
  [[nodiscard]] Pool& pool() const;
  [[nodiscard]] const Attribution& attribution() const { return attribution_; }

  /// A unit that the battle does not list counts as nobody.
  void credit(UnitId unit);

 private:
  Combat* combat_;
  Attribution attribution_;
};

/// A cell of each instance's state, from `ComponentSetup::slot`. It starts at 0, and is hashed, streamed
/// and restored like every other cell.
template <class T>
struct Slot {
  std::size_t index = 0;
};

/// What a formula reads besides the instance.
struct Inputs {
  UnitId other = UnitId::none;
  Fixed amount;
  /// A unit of a selection, and its place there from 1.
  UnitId it = UnitId::none;
  std::int32_t nth = 0;
  /// Of the hit, if the event is one.
  DamageTypeId type = DamageTypeId::none;
};

/// One instance of an effect, for the length of one call to a component.
class Instance : public Context {
 public:
  Instance(Combat& combat, const Attribution& attribution, UnitId source)
      : Context(combat, attribution), source_(source) {}

  /// The first contributor, or an aura's bearer; during `apply`, whoever applies. None for a zone's effect.
  [[nodiscard]] UnitView source() const { return unit(source_); }
  /// Its row of `effects`, or `no_row` while it is new.
  [[nodiscard]] Row row() const { return attribution().instance.row; }
  [[nodiscard]] EffectId effect() const { return attribution().effect; }
  /// The same instance, with its actions credited to this unit.
  [[nodiscard]] Instance crediting(UnitId unit) const {
    Instance same = *this;
    same.credit(unit);
    return same;
  }
  [[nodiscard]] std::int32_t stacks() const;
  /// A potency times the stacks.
  [[nodiscard]] Fixed stacked(Slot<Fixed> potency) const;
  /// Turns for a duration in turns, else seconds. `Fixed::highest()` if it has no end.
  [[nodiscard]] Fixed remaining() const;
  [[nodiscard]] Fixed evaluate(const Formula& formula, const Inputs& inputs = {}) const;
  [[nodiscard]] UnitId party(Formula::Party party, const Inputs& inputs) const;
  /// The best first.
  [[nodiscard]] List<UnitId> select(SelectorId selector, const Inputs& inputs = {}) const;
  /// Whether an `if` holds. One that was left out does.
  [[nodiscard]] bool passes(const Formula& condition, const Inputs& inputs = {}) const;

  template <class T>
  [[nodiscard]] T get(Slot<T> slot) const {
    return std::bit_cast<T>(cell(slot.index));
  }
  /// What `shape` makes of the new value shows at the end of the tick.
  template <class T>
  void set(Slot<T> slot, T value) {
    set_cell(slot.index, std::bit_cast<Cell>(value));
  }
  /// Makes it show before the next wave instead.
  void reshape_before_next_wave();

  /// One hit or heal on the holder, credited to all contributors by weight.
  void pulse_damage(Fixed amount, DamageTypeId type);
  void pulse_heal(Fixed amount);
  /// The instance goes when none is left.
  void remove_stacks(std::int32_t count);

 private:
  [[nodiscard]] FormulaScope scope(const Inputs& inputs) const;
  [[nodiscard]] Cell cell(std::size_t slot) const;
  void set_cell(std::size_t slot, Cell value);

  UnitId source_;
};

}  // namespace phalanx::sim
