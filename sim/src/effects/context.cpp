#include "phalanx/sim/context.hpp"

#include "effects/departed.hpp"
#include "effects/evaluate.hpp"
#include "effects/held.hpp"
#include "effects/selection.hpp"
#include "effects/waves.hpp"
#include "numbers/arithmetic.hpp"

namespace phalanx::sim {

UnitView::UnitView(const Combat& combat, UnitId id) : combat_(&combat), id_(id), row_(combat.row_of(id)) {}

Team UnitView::team() const {
  return last_position(*combat_, id_) ? combat_->allegiance_of(id_) : Team::none;
}

SeatId UnitView::seat() const {
  if (row_ != no_row) return combat_->units.seat[row_];
  return team() != Team::none ? combat_->roster.seat[combat_->roster_row(id_)] : SeatId::none;
}

std::optional<Point> UnitView::home() const {
  const LifeTable& lives = combat_->lives;
  const auto [row, end] = lives.table().find_rows(std::array{number(id_)});
  return row < end ? std::optional(Point{lives.home_x[row], lives.home_y[row]}) : std::nullopt;
}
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

void Context::credit(UnitId unit) { attribution_.credited = combat_->if_listed(unit); }

std::optional<Point> Context::place_of(UnitId id) const { return place_in_this_round(*combat_, id); }

std::optional<Point> Context::spot() const {
  if (attribution_.spot == 0) return std::nullopt;
  return combat_->waves.spots[static_cast<std::size_t>(attribution_.spot - 1)];
}

List<UnitView> Context::units_near(Point point, Fixed distance, Side side) const {
  List<UnitView> found(pool());
  if (distance < Fixed{} || combat_->is_overloaded()) return found;
  const Team own = combat_->allegiance_of(attribution_.holder);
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
  const std::int64_t result = evaluate_formula(combat(), formula, scope(inputs));
  return combat().narrowed(result, attribution().holder, effect());
}

UnitId Instance::party(Formula::Party party, const Inputs& inputs) const {
  return scope(inputs).unit(combat(), party);
}

List<UnitId> Instance::select(SelectorId selector, const Inputs& inputs) const {
  return select_ids(combat(), selector, scope(inputs));
}

bool Instance::passes(const Formula& condition, const Inputs& inputs) const {
  return !condition || evaluate_formula(combat(), condition, scope(inputs)) != 0;
}

FormulaScope Instance::scope(const Inputs& inputs) const {
  return {
      .holder = attribution().holder, .source = source_, .inputs = inputs, .instance = this, .spot = spot()};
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
