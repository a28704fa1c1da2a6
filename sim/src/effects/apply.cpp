#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "effects/potency.hpp"
#include "effects/waves.hpp"

namespace phalanx::sim {
namespace {

/// One application of an effect to a unit.
class Application {
 public:
  Application(Combat& combat, const Action& action, bool at_birth)
      : combat_(&combat),
        action_(&action),
        id_{action.subject},
        effect_(&combat.rules[id_]),
        at_birth_(at_birth),
        stacks_(std::max(action.count, 1)),
        original_(combat.waves.details_of(action).original),
        duration_scale_(combat.waves.details_of(action).duration_scale) {}

  void run() {
    if (!at_birth_ && action_->item == ItemId::none && !get_past_interceptors()) return;
    stacks_ = within_limit(stacks_);
    const bool comes_singly = effect_->stacking == Stacking::independent && !effect_->is_instant();
    std::int32_t times = comes_singly && !action_->by_field ? std::exchange(stacks_, 1) : 1;
    for (land(); --times > 0 && combat_->spend(work_cost::action);) land();
  }

 private:
  [[nodiscard]] Row holder() const { return action_->target; }
  [[nodiscard]] UnitId source() const { return action_->by.credited; }

  [[nodiscard]] Event event_for(Applied result, std::int32_t stacks) const {
    return {.kind = EventKind::apply,
            .cause = action_->by.cause,
            .source = source(),
            .target = combat_->units.id[holder()],
            .effect = id_,
            .subject = number(result),
            .amount = Fixed::whole(stacks)};
  }

  bool get_past_interceptors() {
    Arrival arrival{{source(), action_->by.cause, DamageTypeId::none, Fixed::whole(stacks_)},
                    id_,
                    &effect_->tags,
                    duration_scale_};
    const auto is_blocked = [&] { return arrival.stacks.amount < Fixed::whole(1); };
    for_each_interceptor(*combat_, *action_, Hook::pre_apply,
                         [&](const Component& component, Instance& instance) {
                           if (!is_blocked()) component.pre_apply(instance, arrival);
                         });
    stacks_ = arrival.stacks.amount.raw / Fixed::scale;
    duration_scale_ = arrival.duration_scale;
    if (is_blocked()) combat_->log(event_for(Applied::blocked, 0));
    return !is_blocked();
  }

  void land() {
    Row draft = find_joinable();
    const Applied result = draft == no_row ? begin(draft) : join(draft);
    if (draft == no_row) return;
    const InstanceDraft& drafted = combat_->drafts.all[draft];
    const InstanceRef instance{drafted.row, draft};
    if (result != Applied::ignored) combat_->drafts.contributions.emplace_back(draft, source());
    if (at_birth_) return;

    combat_->log(event_for(result, drafted.stacks), instance);
    const bool suppressed = (drafted.flags & bit(InstanceFlag::suppressed)) != 0;
    if (suppressed && (result == Applied::added || result == Applied::instant)) {
      combat_->log({.kind = EventKind::suppress, .target = combat_->units.id[holder()], .effect = id_},
                   instance);
    }
    // A copy goes on where its original was, so what that did as it came is not done again.
    if (result == Applied::ignored || suppressed || original_ != no_row) return;
    raise_own(Signal::apply, instance);
    // Within the same root, or two instant effects that apply each other on `expire` would never stop.
    if (effect_->is_instant()) raise_own(Signal::expire, instance);
  }

  // Equipment is always an instance of its own, so that it can go with its item.
  [[nodiscard]] bool stands_alone() const {
    return effect_->is_instant() || effect_->stacking == Stacking::independent ||
           action_->item != ItemId::none;
  }

  [[nodiscard]] std::tuple<Row, EffectId, UnitId> key_for(UnitId unit) const {
    return {holder(), id_, effect_->per_source ? unit : UnitId::none};
  }

  void raise_own(Signal signal, InstanceRef instance) {
    if (!effect_->hooks.has(signal)) return;
    raise(*combat_, {holder(),
                     {signal, action_->by.cause},
                     action_->root,
                     instance,
                     source(),
                     combat_->drafts.all[instance.draft].stacks,
                     action_->by.spot});
  }

  // The holder's instances of this effect are listed once a tick, however many sources come.
  void list_held_instances() {
    auto& joinable = combat_->drafts.joinable;
    const auto listed = joinable.lower_bound({holder(), id_, UnitId::none});
    if (listed != joinable.end() && std::get<0>(listed->first) == holder() &&
        std::get<1>(listed->first) == id_)
      return;
    const EffectTable& effects = combat_->effects;
    for_each_held(
        *combat_, holder(), [&](EffectId effect) { return effect == id_; },
        [&](Row row) {
          if (effects.item[row] == ItemId::none)
            joinable.emplace(key_for(effects.source[row]), InstanceRef{.row = row});
        });
  }

  List<Row>& capped_instances() {
    return combat_->drafts.capped_instances.try_emplace(key_for(source()), combat_->pool).first->second;
  }

  /// Gives the instance with the least time left if the holder has as many as it may, or else `no_row`.
  Row find_instance_to_renew() {
    List<Row>& drafts = capped_instances();
    if (drafts.empty()) {
      for_each_held(
          *combat_, holder(), [&](EffectId effect) { return effect == id_; },
          [&](Row row) {
            const bool is_ours = !effect_->per_source || combat_->effects.source[row] == source();
            if (is_ours && combat_->effects.item[row] == ItemId::none)
              drafts.push_back(draft_for(*combat_, row));
          });
    }
    std::erase_if(drafts, [&](Row draft) { return is_over(combat_->drafts.all[draft]); });
    combat_->spend(std::ssize(drafts));
    if (std::ssize(drafts) < effect_->max_instances) return no_row;
    return *std::ranges::min_element(drafts, {},
                                     [&](Row draft) { return time_left(combat_->drafts.all[draft]); });
  }

  /// An application cannot join an instance that is over. An instance with no stacks left is over unless it
  /// can gain some.
  [[nodiscard]] bool is_over(const InstanceDraft& draft) const {
    const bool stacks =
        effect_->stacking == Stacking::stack || effect_->stacking == Stacking::stack_and_refresh;
    return (draft.stacks == 0 && !stacks) || draft.has_raised_removed || draft.removal == Removal::expired ||
           draft.removal == Removal::no_stacks;
  }

  /// In ticks or turns.
  [[nodiscard]] std::int32_t time_left(const InstanceDraft& draft) const {
    if (draft.duration) return draft.duration->count;
    if (draft.row == no_row) return 0;
    const std::int32_t now = combat_->clock_for(effect_->duration, holder());
    return std::min(std::max(combat_->effects.ends_at[draft.row], now) - now, limits::max_ticks);
  }

  Row find_joinable() {
    if (effect_->max_instances > 0 && action_->item == ItemId::none) return find_instance_to_renew();
    if (stands_alone()) return no_row;
    list_held_instances();
    const auto found = combat_->drafts.joinable.find(key_for(source()));
    if (found == combat_->drafts.joinable.end()) return no_row;
    const Row draft =
        found->second.row != no_row ? draft_for(*combat_, found->second.row) : found->second.draft;
    return is_over(combat_->drafts.all[draft]) ? no_row : draft;
  }

  [[nodiscard]] Duration duration() const {
    if (original_ != no_row) {
      Duration left = effect_->duration;
      const EffectTable& effects = combat_->effects;
      if (left.is_counted())
        left.count = std::min(
            effects.ends_at[original_] - combat_->clock_for(left, combat_->row_of(effects.holder[original_])),
            limits::max_ticks);
      return scaled(left, duration_scale_);
    }
    return at_birth_ ? effect_->duration : duration_for(*combat_, id_, source(), holder(), duration_scale_);
  }

  void refresh(InstanceDraft& draft) const {
    Duration time = duration();
    const std::int32_t left = time.is_counted() ? time_left(draft) : 0;
    if (left > 0 && (effect_->extends || left > time.count)) {
      if (!draft.duration) draft.extended_at = combat_->clock_for(time, holder());
      const std::int32_t extended = effect_->extends ? std::min(time.count + left, effect_->max_duration) : 0;
      time.count = std::max({time.count, left, extended});
    }
    draft.duration = time;
    draft.refreshed = true;
  }

  /// Stacks past the engine's limit are counted as refused.
  [[nodiscard]] std::int32_t within_limit(std::int32_t stacks) const {
    if (stacks > limits::max_stacks)
      combat_->count_refusal(Limit::stacks, combat_->units.id[holder()], id_, stacks - limits::max_stacks);
    return std::min(stacks, limits::max_stacks);
  }

  [[nodiscard]] std::int32_t capped(std::int32_t stacks) const {
    return effect_->max_stacks < limits::max_stacks ? std::min(stacks, effect_->max_stacks)
                                                    : within_limit(stacks);
  }

  [[nodiscard]] bool has_room() const {
    const auto held =
        static_cast<std::int32_t>(combat_->first_held[holder() + 1] - combat_->first_held[holder()]);
    return effect_->is_instant() ||
           held + combat_->drafts.new_instances[holder()] < limits::max_held_instances;
  }

  Applied begin(Row& position) {
    if (!has_room()) {
      combat_->count_refusal(Limit::instances, combat_->units.id[holder()], id_);
      return Applied::ignored;
    }
    InstanceDraft draft{.holder = holder(),
                        .effect = id_,

                        .source = source(),
                        .item = action_->item,
                        .stacks = effect_->is_instant() ? stacks_ : capped(stacks_)};
    draft.gained_stack = draft.stacks > 1;
    draft.root = action_->root;
    if (at_birth_ && action_->item == ItemId::none) draft.flags |= bit(InstanceFlag::passive);
    if (action_->by_field) {
      draft.flags |= bit(InstanceFlag::in_field);
    } else {
      draft.duration = duration();
    }
    if (effect_->tags.any() && (effect_->tags & suppressed_tags(*combat_, holder())).any()) {
      draft.flags |= bit(InstanceFlag::suppressed);
    }
    position = static_cast<Row>(combat_->drafts.all.size());
    combat_->drafts.all.push_back(draft);

    if (!effect_->is_instant()) ++combat_->drafts.new_instances[holder()];
    if (!stands_alone()) combat_->drafts.joinable[key_for(source())] = {.draft = position};
    if (effect_->max_instances > 0 && action_->item == ItemId::none) capped_instances().push_back(position);

    Instance instance = drafted_instance(*combat_, position, source(), Cause::reaction, action_->root);
    freeze_potency(*combat_, position, source(), true);
    for (const Part& part : effect_->parts) {
      if (combat_->spend(work_cost::call)) part.component->start(instance);
    }
    if (original_ != no_row) copy_state(combat_->drafts.all[position]);
    return effect_->is_instant() ? Applied::instant : Applied::added;
  }

  void copy_state(InstanceDraft& draft) const {
    draft.is_copy = true;
    draft.gained_stack = false;
    for (std::size_t slot = 0; slot < effect_->state_slots; ++slot)
      combat_->drafts.new_slots[draft.first_slot.value_or(0) + slot] =
          combat_->effects.slots[slot][original_];
  }

  Applied join(Row position) {
    InstanceDraft& draft = combat_->drafts.all[position];
    if (action_->by_field) {
      draft.flags |= bit(InstanceFlag::in_field);
      return Applied::ignored;
    }
    const Stacking rule = effect_->stacking;
    if (rule == Stacking::none) return Applied::ignored;

    const bool refreshes = rule != Stacking::stack;
    const bool stacks = rule != Stacking::refresh && draft.stacks < effect_->max_stacks;
    if (refreshes) refresh(draft);
    if (stacks) {
      draft.stacks = capped(draft.stacks + stacks_);
      draft.gained_stack = true;
    }
    freeze_potency(*combat_, position, source(), false);
    if (stacks) return refreshes ? Applied::stacked_and_refreshed : Applied::stacked;
    if (draft.stacks == limits::max_stacks)
      combat_->count_refusal(Limit::stacks, combat_->units.id[holder()], id_);
    return refreshes ? Applied::refreshed : Applied::joined;
  }

  Combat* combat_;
  const Action* action_;
  EffectId id_;
  const EffectDef* effect_;
  bool at_birth_;
  std::int32_t stacks_;
  Row original_;
  Fixed duration_scale_;
};

}  // namespace

void apply_effect(Combat& combat, const Action& application) {
  Application(combat, application, false).run();
}

void give_at_birth(Combat& combat, Row unit, EffectId effect, ItemId item, std::int32_t stacks) {
  if (effect == EffectId::none || combat.rules[effect].is_instant()) return;
  const UnitId self = combat.units.id[unit];
  const Action application{.kind = Action::Kind::apply,
                           .item = item,
                           .target = unit,
                           .subject = number(effect),
                           .count = stacks,
                           .by = {self, self}};
  Application(combat, application, true).run();
}

}  // namespace phalanx::sim
