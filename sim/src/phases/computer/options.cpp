#include "phases/computer/options.hpp"

#include "phases/abilities.hpp"
#include "phases/computer/appraisal.hpp"
#include "phases/seats.hpp"
#include "phases/steering.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {
namespace {

class OptionLister {
 public:
  explicit OptionLister(const Scene& scene)
      : scene_(&scene),
        combat_(&scene.combat()),
        units_(&scene.combat().units),
        unit_(scene.unit()),
        id_(units_->id[unit_]),
        type_(&combat_->rules[units_->type[unit_]]),
        options_(combat_->pool) {}

  List<Option> run() && {
    if (units_->value(AttributeId::attack)[unit_] > Fixed{} && !units_->is_blocked(unit_, Control::act))
      add_attacks();
    for (const AbilityId ability : type_->abilities) {
      if (combat_->rules.catalog.turns || !combat_->rules[ability].automatic) add_casts(ability);
    }
    const InventoryTable& inventory = combat_->inventory;
    for (auto [row, end] = inventory.table().find_rows(std::array{number(id_)});
         row < end && scene_->has_time(); ++row) {
      if (!units_->is_blocked(unit_, Control::item)) add_item(row);
    }
    return std::move(options_);
  }

 private:
  /// Puts an option through the filters and the scores of the whole game and then of its definition.
  void offer(Option option, const Preference& own) {
    if (!computer_may_give(*combat_, unit_, option.kind)) return;
    const Team team = units_->team[unit_];
    const UnitId target = units_->id[option.target];
    const Score shift =
        whim(*scene_, mix(combat_->source_rank(team, target),
                          mix(index(option.kind), static_cast<std::uint32_t>(option.subject))));
    for (const Preference* preference : {&combat_->rules.computer.preference, &own}) {
      if (likelihood(*combat_, preference->filter, {id_, id_, {target}}) == 0) return;
      if (!preference->score) continue;
      for (Score& gain : std::span(option.gains).first(option.is_attack() ? option.gains.size() : 1))
        gain = times(
            evaluate_formula(*combat_, preference->score, {id_, id_, {target, Fixed::thousandths(gain)}}),
            whole_score);
    }
    const Score exertion = Appraisal(*scene_).of_exertion(option.is_attack(), option.ap > Fixed{});
    for (Score count = 0; Score & gain : option.gains) gain += times(gain, shift) + ++count * exertion;
    if (option.gain() > 0) options_.push_back(option);
  }

  void add_attacks() {
    if (const Row forced = forced_target(*combat_, unit_); forced != no_row) {
      add_attack(forced, whole_score);
      return;
    }
    if (type_->target == SelectorId::none) {
      for (const Row enemy : scene_->enemies()) add_attack(enemy, whole_score);
      return;
    }
    // A type's own selector says whom it may attack, and whom it would rather.
    const SearchOptions anywhere{.aims = true, .body = unit_, .anywhere = true};
    const List<Row> best = select_units(*combat_, type_->target, {id_, id_}, anywhere);
    if (best.empty()) return;
    add_attack(best.front(), 2 * whole_score);
    for (const Row enemy : scene_->enemies()) {
      if (enemy != best.front() && could_select(*combat_, type_->target, {id_, id_}, anywhere, enemy))
        add_attack(enemy, whole_score);
    }
  }

  void add_attack(Row enemy, Score weight) {
    Option option{.target = enemy,
                  .ap = units_->value(AttributeId::attack_ap)[unit_],
                  .range = units_->value(AttributeId::range)[unit_],
                  .obstacles = obstacles_for(*combat_, unit_)};
    const Score damage = scene_->attack_damage(unit_, enemy);
    Appraisal appraisal(*scene_);
    Score on_hit = 0;
    for (const EffectId effect : type_->on_hit) on_hit += appraisal.of_applying(effect, enemy);
    if (damage > 0) option.kills_in = divide_up(scene_->life(enemy), damage);
    const Score kill = scene_->harm(enemy, scene_->life(enemy));
    for (Score dealt = 0; Score & gain : option.gains) {
      dealt += damage;
      gain =
          dealt >= scene_->life(enemy) ? kill : std::min(scene_->harm(enemy, dealt) + on_hit, kill * 3 / 4);
      gain = times(gain, weight);
    }
    offer(option, type_->computer);
  }

  [[nodiscard]] List<Row> recipients_of(const AbilityDef& ability, Row target) const {
    if (ability.area != SelectorId::none) {
      const SearchOptions area{
          .from = units_->position(target), .is_area = true, .body = target == unit_ ? unit_ : no_row};
      return select_units(*combat_, ability.area, {id_, id_, {units_->id[target]}}, area);
    }
    if (ability.target == SelectorId::none) return {{target}, combat_->pool};
    SearchOptions search = search_for_cast(*combat_, unit_, ability);
    search.first = target;
    return select_units(*combat_, ability.target, {id_, id_}, search);
  }

  void add_casts(AbilityId id) {
    if (const AbilityDef& ability = combat_->rules[id]; aims_at_the_dead(combat_->rules, ability)) {
      // It leaves the choice of a corpse to the ability, and takes the gain for that of one more unit.
      if (could_cast(*combat_, unit_, id))
        offer({.kind = CommandKind::cast,
               .subject = number(id),
               .target = unit_,
               .ap = ability.ap,
               .gains = {times(scene_->typical(), scene_->horizon())}},
              ability.computer);
      return;
    }
    for (const List<Row>* rows : {&scene_->friends(), &scene_->enemies()}) {
      for (const Row target : *rows) {
        if (scene_->has_time() && could_cast_if_near(*combat_, unit_, id, target)) add_cast(id, target);
      }
    }
  }

  void add_cast(AbilityId id, Row target) {
    const AbilityDef& ability = combat_->rules[id];
    Appraisal appraisal(*scene_);
    Score gain = 0;
    const List<Row> recipients = recipients_of(ability, target);
    for (const Row recipient : recipients) {
      for (const EffectId effect : ability.effects) {
        if (scene_->has_time()) gain += appraisal.of_applying(effect, recipient);
      }
    }
    gain += appraisal.of_own_actions(ability, target);
    if (ability.channel.is_counted())
      gain = times(gain, whole_score * std::min(divide_up(ability.channel.count, ability.pulse.count),
                                                Scene::most_attacks));
    // An ability that says nothing of itself is presumably good for something in a fight.
    if (!appraisal.is_understood() && !recipients.empty() && scene_->can_strike(unit_))
      gain = scene_->typical() / 2;
    // Mana and cooldowns are better kept than spent on a trifle.
    const bool is_scarce = ability.mana > Fixed{} || ability.cooldown != Duration{} || ability.charges > 0;
    if (is_scarce) gain -= appraisal.waste() / 2 + scene_->typical() / 10;
    offer({.kind = CommandKind::cast,
           .subject = number(id),
           .target = target,
           .ap = ability.ap,
           .range = ability.range,
           .obstacles = obstacles_to_aim(*combat_, ability.projectile_speed),
           .gains = {gain},
           .kills_in = appraisal.kills() ? 1 : 0},
          ability.computer);
  }

  [[nodiscard]] bool has_room_to_wear(Row row) const {
    const InventoryTable& inventory = combat_->inventory;
    const ItemDef& item = combat_->rules[inventory.item[row]];
    for (auto [other, end] = inventory.table().find_rows(std::array{number(id_)}); other < end; ++other) {
      if (inventory.equipped[other] > 0 && item.shares_slot_with(combat_->rules[inventory.item[other]]))
        return false;
    }
    return inventory.equipped[row] < inventory.count[row];
  }

  void add_item(Row row) {
    const ItemId id = combat_->inventory.item[row];
    const ItemDef& item = combat_->rules[id];
    Appraisal appraisal(*scene_);
    Option option{.kind = CommandKind::consume, .subject = number(id), .target = unit_};
    if (item.equip != EffectId::none && has_room_to_wear(row)) {
      // Gear is there to be worn, unless it is plainly bad.
      option.kind = CommandKind::equip;
      option.gains = {appraisal.of_applying(item.equip, unit_) + scene_->typical() / 4};
    } else if (item.consume != EffectId::none &&
               combat_->inventory.equipped[row] < combat_->inventory.count[row]) {
      // An item is gone once it is used, so it must do a good deal and waste little.
      constexpr Score part_of_life = 3;
      const Score gain = appraisal.of_applying(item.consume, unit_);
      option.gains = {gain - 2 * appraisal.waste() - scene_->life(unit_) / part_of_life};
      option.kills_in = appraisal.kills() ? 1 : 0;
    } else {
      return;
    }
    offer(option, item.computer);
  }

  const Scene* scene_;
  const Combat* combat_;
  const UnitTable* units_;
  Row unit_;
  UnitId id_;
  const UnitDef* type_;
  List<Option> options_;
};

}  // namespace

List<Option> list_options(const Scene& scene) { return OptionLister(scene).run(); }

Command command_for(const Scene& scene, const Option& option) {
  const Column<UnitId>& ids = scene.combat().units.id;
  const Rules& rules = scene.combat().rules;
  const bool has_target = option.is_attack() || (option.kind == CommandKind::cast &&
                                                 !aims_at_the_dead(rules, rules[AbilityId{option.subject}]));
  return {.kind = option.kind,
          .unit = ids[scene.unit()],
          .target = has_target ? ids[option.target] : UnitId::none,
          .subject = option.subject};
}

Motive motive_for(const Scene& scene, const Option& option, std::int64_t count) {
  if (option.kills_in > 0 && option.kills_in <= count) return Motive::finish;
  return scene.is_friend(option.target) ? Motive::help : Motive::harm;
}

Score whim(const Scene& scene, std::uint64_t about) {
  const Combat& combat = scene.combat();
  if (!combat.rules.catalog.turns) return 0;
  const Team team = combat.units.team[scene.unit()];
  const std::uint64_t turn =
      mix(combat.seed_of(team), static_cast<std::uint64_t>(combat.turns_ended(scene.unit())));
  const std::uint64_t bits = mix(mix(turn, combat.source_rank(team, combat.units.id[scene.unit()])), about);
  const Score most = combat.rules.computer.variety.raw;
  return static_cast<Score>(bits % static_cast<std::uint64_t>(2 * most + 1)) - most;
}

}  // namespace phalanx::sim
