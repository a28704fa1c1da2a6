#include "phalanx/sim/context.hpp"

#include "arithmetic.hpp"
#include "effects/held.hpp"
#include "formula/evaluate.hpp"
#include "space/selection.hpp"
#include "state/departed.hpp"
#include "tick/waves.hpp"

namespace phalanx::sim {

UnitView::UnitView(const World& world, UnitId id) : world_(&world), id_(id), row_(world.row_of(id)) {}

Team UnitView::team() const { return last_position(*world_, id_) ? world_->team_of(id_) : Team::none; }
Point UnitView::position() const { return last_position(*world_, id_).value_or(Point{}); }
std::int32_t UnitView::facing() const { return team() != Team::none ? world_->facing_of(team()) : 0; }
Fixed UnitView::base(AttributeId attribute) const { return base_of(*world_, id_, attribute); }
Fixed UnitView::value(AttributeId attribute) const { return value_of(*world_, id_, attribute); }

std::optional<LastCommand> UnitView::last_command() const {
  const LastCommandTable& last = world_->last_commands;
  if (row_ >= last.rows() || last.tick[row_] == Tick{}) return std::nullopt;
  return LastCommand{last.tick[row_], last.kind[row_], last.subject[row_], last.verdict[row_]};
}

Pool& Context::pool() const { return world_->pool; }
Tick Context::tick() const { return world_->now(); }
std::int32_t Context::tick_rate() const { return world_->rules.catalog.tick_rate; }

List<UnitView> Context::units_near(Point point, Fixed distance, Side side) const {
  List<UnitView> found(pool());
  if (distance < Fixed{} || world_->is_overloaded()) return found;
  const Team own = world_->team_of(agency_.holder);
  for (const Row row :
       world_->finder_for(false).all_within(*world_, own, within_field(point), distance, side)) {
    if (world_->units.id[row] != agency_.holder) found.push_back(unit(world_->units.id[row]));
  }
  world_->spend(std::ssize(found));
  return found;
}

List<const ZoneDef*> Context::zones_near(Point point, Fixed distance) const {
  List<const ZoneDef*> found(pool());
  if (distance < Fixed{} || !world_->spend(std::ssize(world_->rules.zones))) return found;
  for (const ZoneDef& zone : world_->rules.zones) {
    if (zone.is_active(tick()) && zone.is_within(within_field(point), distance)) found.push_back(&zone);
  }
  return found;
}

void Context::damage(UnitId to, Fixed amount, DamageTypeId type) {
  queue(*world_, {.kind = Action::Kind::damage,
                  .target = world_->row_of(to),
                  .subject = number(type),
                  .amount = amount,
                  .by = agency_});
}

void Context::heal(UnitId to, Fixed amount) {
  queue(*world_, {.kind = Action::Kind::heal, .target = world_->row_of(to), .amount = amount, .by = agency_});
}

void Context::add(UnitId to, AttributeId attribute, Fixed amount) {
  queue(*world_, {.kind = Action::Kind::add,
                  .target = world_->row_of(to),
                  .subject = number(attribute),
                  .amount = amount,
                  .by = agency_});
}

void Context::apply(UnitId to, EffectId effect, std::int32_t stacks) {
  if (stacks < 1) return;
  queue(*world_, {.kind = Action::Kind::apply,
                  .target = world_->row_of(to),
                  .subject = number(effect),
                  .count = stacks,
                  .by = agency_});
}

void Context::remove_stacks_of(UnitId from, EffectId effect, std::int32_t count) {
  queue(*world_, {.kind = Action::Kind::remove_stacks,
                  .target = world_->row_of(from),
                  .subject = number(effect),
                  .count = std::max(count, 0),
                  .by = agency_});
}

void Context::move(UnitId unit, Way way, UnitId anchor, Fixed distance) {
  queue(*world_, {.kind = Action::Kind::move,
                  .target = world_->row_of(unit),
                  .subject = number(way),
                  .amount = distance,
                  .anchor = anchor,
                  .by = agency_});
}

void Context::dispel(UnitId to, const Tags& tags, std::int32_t count) {
  queue(*world_, {.kind = Action::Kind::dispel,
                  .target = world_->row_of(to),
                  .count = std::max(count, 0),
                  .tags = &tags,
                  .by = agency_});
}

void Context::summon(UnitId beside, UnitTypeId type, std::int32_t count) {
  queue(*world_, {.kind = Action::Kind::summon,
                  .target = world_->row_of(beside),
                  .subject = number(type),
                  .count = std::max(count, 0),
                  .by = agency_});
}

std::int32_t Instance::stacks() const {
  if (agency().stacks > 0) return agency().stacks;
  const InstanceRef self = agency().instance;
  return self.draft != no_row ? world().intents.drafts[self.draft].stacks
                              : world().intents.spending.stacks_left(world(), self.row);
}

Fixed Instance::stacked(Slot<Fixed> potency) const {
  return world().narrowed(get(potency).wide() * stacks(), agency().holder, effect());
}

Fixed Instance::remaining() const { return time_remaining(world(), agency().instance); }

Fixed Instance::evaluate(const Formula& formula, const Inputs& inputs) const {
  const std::int64_t result = evaluate_formula(world(), formula, {agency().holder, source_, inputs, this});
  return world().narrowed(result, agency().holder, effect());
}

UnitId Instance::party(Formula::Party party, const Inputs& inputs) const {
  return Scope{agency().holder, source_, inputs}.unit(party);
}

List<UnitId> Instance::select(SelectorId selector, const Inputs& inputs) const {
  List<UnitId> units(pool());
  for (const Row row : select_units(world(), selector, {agency().holder, source_, inputs, this}))
    units.push_back(world().units.id[row]);
  return units;
}

bool Instance::passes(const Formula& condition, const Inputs& inputs) const {
  return !condition || evaluate_formula(world(), condition, {agency().holder, source_, inputs, this}) != 0;
}

Cell Instance::cell(std::size_t slot) const {
  const InstanceRef self = agency().instance;
  if (self.row != no_row) return world().effects.slots[slot][self.row];
  return world().intents.new_slots[world().intents.drafts[self.draft].first_slot.value_or(0) + slot];
}

void Instance::set_cell(std::size_t slot, Cell value) {
  const InstanceRef self = agency().instance;
  Intents& intents = world().intents;
  if (self.row == no_row) {
    intents.new_slots[intents.drafts[self.draft].first_slot.value_or(0) + slot] = value;
  } else if (cell(slot) != value) {
    world().effects.slots[slot].set(self.row, value);
    if (world().rules[agency().effect].hooks.has(Hook::shape))
      intents.reshape_at_commit.push_back(agency().holder);
  }
}

void Instance::reshape_before_next_wave() {
  world().intents.reshape_before_wave.push_back(world().row_of(agency().holder));
}

void Instance::pulse_damage(Fixed amount, DamageTypeId type) {
  if (amount == Fixed::highest()) world().count_refusal(Limit::amount, agency().holder, effect());
  queue(world(), {.kind = Action::Kind::damage,
                  .shared = true,
                  .target = world().row_of(agency().holder),
                  .subject = number(type),
                  .amount = amount,
                  .by = agency()});
}

void Instance::pulse_heal(Fixed amount) {
  queue(world(), {.kind = Action::Kind::heal,
                  .shared = true,
                  .target = world().row_of(agency().holder),
                  .amount = amount,
                  .by = agency()});
}

void Instance::remove_stacks(std::int32_t count) { remove_stacks_of(agency().holder, EffectId::none, count); }

}  // namespace phalanx::sim
