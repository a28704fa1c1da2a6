#include "phalanx/sim/context.hpp"

#include "effects/departed.hpp"
#include "effects/evaluate.hpp"
#include "effects/held.hpp"
#include "effects/selection.hpp"
#include "effects/waves.hpp"
#include "numbers/arithmetic.hpp"
#include "space/terrain.hpp"

namespace phalanx::sim {

UnitView::UnitView(const Combat& combat, UnitId id) : combat_(&combat), id_(id), row_(combat.row_of(id)) {}

Team UnitView::team() const { return last_position(*combat_, id_) ? combat_->team_of(id_) : Team::none; }
Point UnitView::position() const { return last_position(*combat_, id_).value_or(Point{}); }
std::int32_t UnitView::facing() const { return team() != Team::none ? combat_->facing_of(team()) : 0; }
Fixed UnitView::base(AttributeId attribute) const { return base_of(*combat_, id_, attribute); }
Fixed UnitView::value(AttributeId attribute) const { return value_of(*combat_, id_, attribute); }

std::optional<LastCommand> UnitView::last_command() const {
  const LastCommandTable& last = combat_->last_commands;
  if (row_ >= last.rows() || last.tick[row_] == Tick{}) return std::nullopt;
  return LastCommand{last.tick[row_], last.kind[row_], last.subject[row_], last.verdict[row_]};
}

Pool& Context::pool() const { return combat_->pool; }
Tick Context::tick() const { return combat_->now(); }
std::int32_t Context::tick_rate() const { return combat_->rules.catalog.tick_rate; }

List<UnitView> Context::units_near(Point point, Fixed distance, Side side) const {
  List<UnitView> found(pool());
  if (distance < Fixed{} || combat_->is_overloaded()) return found;
  const Team own = combat_->team_of(attribution_.holder);
  for (const Row row : combat_->space.finder_for(*combat_, false)
                           .all_within(*combat_, own, within_field(point), distance, side)) {
    if (combat_->units.id[row] != attribution_.holder) found.push_back(unit(combat_->units.id[row]));
  }
  combat_->spend(std::ssize(found));
  return found;
}

List<const ZoneDef*> Context::zones_near(Point point, Fixed distance) const {
  List<const ZoneDef*> found(pool());
  if (distance < Fixed{} || !combat_->spend(std::ssize(combat_->rules.zones))) return found;
  for (const ZoneDef& zone : combat_->rules.zones) {
    if (zone.is_active(tick()) && zone.is_within(within_field(point), distance)) found.push_back(&zone);
  }
  return found;
}

void Context::damage(UnitId to, Fixed amount, DamageTypeId type) {
  queue(*combat_, {.kind = Action::Kind::damage,
                   .target = combat_->row_of(to),
                   .subject = number(type),
                   .amount = amount,
                   .by = attribution_});
}

void Context::heal(UnitId to, Fixed amount) {
  queue(*combat_,
        {.kind = Action::Kind::heal, .target = combat_->row_of(to), .amount = amount, .by = attribution_});
}

void Context::add(UnitId to, AttributeId attribute, Fixed amount) {
  queue(*combat_, {.kind = Action::Kind::add,
                   .target = combat_->row_of(to),
                   .subject = number(attribute),
                   .amount = amount,
                   .by = attribution_});
}

void Context::apply(UnitId to, EffectId effect, std::int32_t stacks) {
  if (stacks < 1) return;
  queue(*combat_, {.kind = Action::Kind::apply,
                   .target = combat_->row_of(to),
                   .subject = number(effect),
                   .count = stacks,
                   .by = attribution_});
}

void Context::remove_stacks_of(UnitId from, EffectId effect, std::int32_t count) {
  queue(*combat_, {.kind = Action::Kind::remove_stacks,
                   .target = combat_->row_of(from),
                   .subject = number(effect),
                   .count = std::max(count, 0),
                   .by = attribution_});
}

void Context::move(UnitId unit, Way way, UnitId anchor, Fixed distance) {
  queue(*combat_, {.kind = Action::Kind::move,
                   .target = combat_->row_of(unit),
                   .subject = number(way),
                   .amount = distance,
                   .anchor = anchor,
                   .by = attribution_});
}

void Context::dispel(UnitId to, const Tags& tags, std::int32_t count) {
  queue(*combat_, {.kind = Action::Kind::dispel,
                   .target = combat_->row_of(to),
                   .count = std::max(count, 0),
                   .tags = &tags,
                   .by = attribution_});
}

void Context::summon(UnitId beside, UnitTypeId type, std::int32_t count) {
  queue(*combat_, {.kind = Action::Kind::summon,
                   .target = combat_->row_of(beside),
                   .subject = number(type),
                   .count = std::max(count, 0),
                   .by = attribution_});
}

void Context::change_terrain(UnitId under, std::optional<Point> at, Fixed radius, TerrainId terrain,
                             TerrainSet only) {
  const std::optional<Point> place = last_position(*combat_, under);
  if (!combat_->board || !place || index(terrain) >= combat_->board->map().terrains.size()) return;
  const Row row = combat_->row_of(under);
  const Point standing = row != no_row ? standing_place(*combat_, combat_->space, row) : *place;
  const TerrainPatch patch{within_field(at.value_or(standing)), radius, unit(under).facing(), only};
  const std::int32_t cells = plan_terrain_change(*combat_, *combat_->space.map, patch, terrain);
  if (cells == 0) return;
  combat_->log({EventKind::terrain, attribution_.cause, attribution_.holder, at ? UnitId::none : under,
                attribution_.effect, EffectUid::none, number(terrain), Fixed::whole(cells)},
               attribution_.instance);
}

std::int32_t Instance::stacks() const {
  if (attribution().stacks > 0) return attribution().stacks;
  const InstanceRef self = attribution().instance;
  return self.draft != no_row ? combat().drafts.all[self.draft].stacks
                              : combat().spending.stacks_left(combat(), self.row);
}

Fixed Instance::stacked(Slot<Fixed> potency) const {
  return combat().narrowed(get(potency).wide() * stacks(), attribution().holder, effect());
}

Fixed Instance::remaining() const { return time_remaining(combat(), attribution().instance); }

Fixed Instance::evaluate(const Formula& formula, const Inputs& inputs) const {
  const std::int64_t result =
      evaluate_formula(combat(), formula, {attribution().holder, source_, inputs, this});
  return combat().narrowed(result, attribution().holder, effect());
}

UnitId Instance::party(Formula::Party party, const Inputs& inputs) const {
  return FormulaScope{attribution().holder, source_, inputs}.unit(party);
}

List<UnitId> Instance::select(SelectorId selector, const Inputs& inputs) const {
  List<UnitId> units(pool());
  for (const Row row : select_units(combat(), selector, {attribution().holder, source_, inputs, this}))
    units.push_back(combat().units.id[row]);
  return units;
}

bool Instance::passes(const Formula& condition, const Inputs& inputs) const {
  return !condition ||
         evaluate_formula(combat(), condition, {attribution().holder, source_, inputs, this}) != 0;
}

Cell Instance::cell(std::size_t slot) const {
  const InstanceRef self = attribution().instance;
  if (self.row != no_row) return combat().effects.slots[slot][self.row];
  return combat().drafts.new_slots[combat().drafts.all[self.draft].first_slot.value_or(0) + slot];
}

void Instance::set_cell(std::size_t slot, Cell value) {
  const InstanceRef self = attribution().instance;
  if (self.row == no_row) {
    combat().drafts.new_slots[combat().drafts.all[self.draft].first_slot.value_or(0) + slot] = value;
  } else if (cell(slot) != value) {
    combat().effects.slots[slot].set(self.row, value);
    if (combat().rules[attribution().effect].hooks.has(Hook::shape))
      combat().drafts.stale_at_commit.push_back(attribution().holder);
  }
}

void Instance::reshape_before_next_wave() {
  combat().waves.stale_before_wave.push_back(combat().row_of(attribution().holder));
}

void Instance::pulse_damage(Fixed amount, DamageTypeId type) {
  if (amount == Fixed::highest()) combat().count_refusal(Limit::amount, attribution().holder, effect());
  queue(combat(), {.kind = Action::Kind::damage,
                   .shared = true,
                   .target = combat().row_of(attribution().holder),
                   .subject = number(type),
                   .amount = amount,
                   .by = attribution()});
}

void Instance::pulse_heal(Fixed amount) {
  queue(combat(), {.kind = Action::Kind::heal,
                   .shared = true,
                   .target = combat().row_of(attribution().holder),
                   .amount = amount,
                   .by = attribution()});
}

void Instance::remove_stacks(std::int32_t count) {
  remove_stacks_of(attribution().holder, EffectId::none, count);
}

}  // namespace phalanx::sim
