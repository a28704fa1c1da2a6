#include "components/scripted_action.hpp"

namespace phalanx::sim::components {

namespace {

using Party = Formula::Party;
using Verb = ScriptedAction::Verb;

/// In the order of Verb.
constexpr auto action_verbs = std::to_array<Key>({
    {"damage", "Deals this much damage."},
    {"heal", "Heals this much."},
    {"add", "Adds this to the base of `attribute`, for good."},
    {"apply", "Applies this effect."},
    {"dispel", "Removes instances that have one of these tags."},
    {"remove_stacks", "Takes this many stacks from this effect, or from `effect`."},
    {"summon", "Makes units of this type, which join the team of the unit that it goes to."},
    {"move", "Moves the unit this way, as seen from its `anchor`."},
    {"terrain", "Turns cells of the map into this terrain."},
    {"zone", "Leaves a circle on the ground that gives this effect."},
    {"raise", "Brings a dead unit back with this much hp."},
    {"dismiss", "With `true`, ends a unit with no killer, or uses up a corpse."},
    {"interrupt", "With `true`, cuts a cast or a channel short."},
    {"cooldown", "Adds this many seconds or turns to the wait for abilities, or ends the wait with `reset`."},
    {"copy", "Copies the instances that have one of these tags."},
    {"transfer", "Moves the instances that have one of these tags."},
});

/// Reads the keys that go with an action's verb.
class VerbReader {
 public:
  VerbReader(ComponentSetup& setup, Keys& keys, Reads reads, ScriptedAction& action)
      : setup_(&setup),
        keys_(&keys),
        reads_(reads),
        action_(&action),
        field_(keys.optional(action_verbs[index(action.verb)].name)) {}

  void read() {
    switch (action_->verb) {
      case Verb::damage: damage(); break;
      case Verb::heal: action_->amount = formula(field_); break;
      case Verb::add: add(); break;
      case Verb::apply: apply(); break;
      case Verb::dispel: instances(); break;
      case Verb::remove_stacks: remove_stacks(); break;
      case Verb::summon: summon(); break;
      case Verb::move: move(); break;
      case Verb::terrain: terrain(); break;
      case Verb::zone: zone(); break;
      case Verb::raise: raise(); break;
      case Verb::dismiss:
      case Verb::interrupt:
        if (!field_.flag(true)) field_.error("can only be true");
        break;
      case Verb::cooldown: cooldown(); break;
      case Verb::copy:
      case Verb::transfer: copy(); break;
    }
  }

 private:
  [[nodiscard]] const Catalog& catalog() const { return setup_->catalog(); }
  [[nodiscard]] Formula formula(const Field& field) const { return setup_->formula(field, reads_); }
  [[nodiscard]] Formula formula_or_one(const Field& field) const {
    return field ? formula(field) : Formula::constant(Fixed::whole(1));
  }
  [[nodiscard]] bool goes_to_the_holder() const {
    return action_->to == Party::holder && action_->selector == SelectorId::none;
  }

  [[nodiscard]] std::optional<ActionPlace> place(const Field& field) const {
    using Kind = ActionPlace::Kind;
    static constexpr std::array<std::string_view, 7> names{"holder",   "source", "other", "it",
                                                           "summoner", "spot",   "home"};
    if (!field) return std::nullopt;
    if (!field.is(Node::Kind::text))
      return ActionPlace{.kind = Kind::position, .position = field.position(catalog())};
    const std::string_view name = names[field.choice(names, names.size() - 2)];
    if (name == "spot") return ActionPlace{Kind::spot};
    if (name != "home") return ActionPlace{.party = ComponentSetup::party(field, reads_, Party::holder)};
    setup_->keep_homes();
    return ActionPlace{Kind::home};
  }

  /// An ability's own action happens where the cast lands, unless it names a unit or a place.
  void site() {
    action_->at = place(keys_->optional("at",
                                        "Where it happens: a party, `spot`, `home` or a position. By default "
                                        "that is by the unit that it goes to."));
    if (!action_->at && !setup_->is_in_an_effect() && !keys_->optional("to"))
      action_->at = ActionPlace{ActionPlace::Kind::spot};
  }

  void lifetime(const Field& duration) {
    action_->time = setup_->lifetime(duration);
    action_->time_scale = formula(keys_->optional(
        "duration_scale", "A formula that multiplies the duration, unless that is in turns."));
  }

  void damage() {
    action_->amount = formula(field_);
    const Field type = keys_->optional(
        "type", "The damage type; `physical` by default. `event.type` is that of the hit that it answers.");
    type.suggest(std::array<std::string_view, 1>{"event.type"});
    const bool is_the_events = type.is(Node::Kind::text) && type.text() == "event.type";
    action_->subject = number(is_the_events ? DamageTypeId::none : setup_->damage_type(type));
    if (is_the_events && !reads_.hit_type)
      type.error("can be event.type only in a pre_damage, or in a trigger on damage_dealt or damage_taken");
  }

  void add() {
    action_->amount = formula(field_);
    action_->subject = keys_->required("attribute", "The attribute whose base changes.")
                           .id_in<std::int32_t>(catalog().attributes);
  }

  void apply() {
    action_->subject = field_.id_in<std::int32_t>(catalog().effects);
    action_->amount =
        formula_or_one(keys_->optional("stacks", "A formula for how many stacks it applies; 1 by default."));
    action_->time_scale = formula(keys_->optional(
        "duration_scale", "A formula that multiplies the duration, unless that is in turns."));
  }

  void instances() {
    action_->tags = setup_->tags(field_);
    action_->count = keys_->optional("count", "How many instances it takes, in held order; all by default.")
                         .integer(0, limits::max_value, limits::max_held_instances);
  }

  void copy() {
    instances();
    action_->from = ComponentSetup::party(
        keys_->optional("from", "The party that holds the originals; the `holder` by default."), reads_,
        Party::holder);
    if (action_->from == action_->to && action_->selector == SelectorId::none)
      keys_->error("goes from a unit to that same unit; name another as 'from' or 'to'");
  }

  void remove_stacks() {
    action_->amount = formula(field_);
    if (!field_.is(Node::Kind::text)) (void)field_.integer(0, limits::max_value, 1);
    constexpr std::string_view help = "The effect that loses the stacks; this one by default.";
    const Field effect =
        setup_->is_in_an_effect() ? keys_->optional("effect", help) : keys_->required("effect", help);
    action_->subject = effect.id_in<std::int32_t>(catalog().effects);
    if (!effect && !goes_to_the_holder())
      keys_->optional("to").error(
          "must be the holder, since remove_stacks takes stacks from this effect unless 'effect' names "
          "another");
  }

  void summon() {
    action_->subject = field_.id_in<std::int32_t>(catalog().unit_types);
    const Field count = keys_->optional("count", "A formula for how many units come; 1 by default.");
    if (!count.is(Node::Kind::text)) (void)count.integer(0, limits::max_value, 1);
    action_->amount = formula_or_one(count);
    site();
    lifetime(
        keys_->optional("duration", "How long they stay before they are dismissed; for good by default."));
  }

  void move() {
    const Way way = field_.choice(way_names, Way::behind);
    action_->subject = number(way);
    constexpr std::string_view help = "A formula for how far the unit is moved, or how far behind it lands.";
    if (way != Way::onto)
      action_->amount =
          formula(way == Way::behind ? keys_->optional("distance", help) : keys_->required("distance", help));
    action_->at = place(keys_->optional("anchor", "The party or the place that the move is measured from."));
    if (action_->at) return;
    if (!goes_to_the_holder()) {
      action_->at = ActionPlace{.party = Party::holder};
    } else if (!setup_->is_in_an_effect()) {
      action_->at = ActionPlace{.party = Party::other};
    } else {
      action_->at = ActionPlace{.party = reads_.other ? Party::other : Party::source};
    }
  }

  void terrain() {
    action_->subject = number(setup_->terrain(field_));
    action_->amount = formula(keys_->optional("radius", "A formula for how far the change reaches."));
    site();
    if (const Field only = keys_->optional("only", "The terrains that it changes; all by default."))
      action_->only = setup_->terrains(only);
  }

  void zone() {
    setup_->keep_zones();
    action_->subject = number(setup_->lasting_effect(field_));
    action_->amount = formula(keys_->required("radius", "A formula for the zone's radius."));
    action_->side =
        keys_->optional("side", "Whom the zone reaches, as its source's team sees it; `enemies` by default.")
            .choice(side_names, Side::enemies);
    site();
    lifetime(keys_->required("duration", "How long the zone stays."));
  }

  void raise() {
    setup_->keep_corpses();
    action_->amount = formula(field_);
    action_->at = place(keys_->optional("at", "Where the unit rises; where it fell by default."));
    action_->time = setup_->interval(keys_->optional("after", "How long the unit stays dead."), {});
    action_->time_scale = formula(keys_->optional("after_scale", "A formula that multiplies `after`."));
  }

  void cooldown() {
    field_.suggest(std::array<std::string_view, 1>{"reset"});
    const bool resets = field_.is(Node::Kind::text) && field_.text() == "reset";
    action_->amount = resets ? Formula::constant(Fixed::lowest()) : formula(field_);
    action_->abilities =
        keys_->optional("ability", "The abilities whose wait changes; all of the unit's by default.")
            .ids_in<AbilityId>(catalog().abilities);
  }

  ComponentSetup* setup_;
  Keys* keys_;
  Reads reads_;
  ScriptedAction* action_;
  Field field_;
};

/// Whether an action does something at a place, and not to a unit.
bool acts_at_a_place(Verb verb) {
  return verb == Verb::summon || verb == Verb::terrain || verb == Verb::zone;
}

void check_recipient(const ComponentSetup& setup, const Keys& keys, const Field& to,
                     const ScriptedAction& action) {
  if (!to && !setup.is_in_an_effect() && !acts_at_a_place(action.verb))
    keys.error(R"(of an ability needs 'to', such as "other" for its target or "holder" for the caster)");
  const bool takes_the_dead = action.verb == Verb::raise || action.verb == Verb::dismiss ||
                              action.verb == Verb::zone || action.verb == Verb::terrain ||
                              action.verb == Verb::summon;
  if (setup.picks_the_dead(action.selector) && !takes_the_dead)
    to.error("picks the dead, and only raise, dismiss, summon, zone and terrain can go to a corpse");
  if (action.verb == Verb::raise && action.selector != SelectorId::none &&
      !setup.picks_the_dead(action.selector))
    to.error("picks the living, whom nothing can raise; give the selector dead = true");
}

}  // namespace

ScriptedAction read_action(ComponentSetup& setup, const Field& entry, Reads reads) {
  Keys keys(entry, "an action", "action");
  const std::size_t verb = keys.one_of(action_verbs);
  if (verb == action_verbs.size()) {
    for (const std::string_view key :
         {"to", "by", "type", "attribute", "count", "stacks", "effect", "distance", "anchor", "radius", "at",
          "only", "side", "duration", "duration_scale", "after", "after_scale", "ability", "from"})
      keys.optional(key);
    keys.reject_unknown();
    return {};
  }
  ScriptedAction action{.verb = static_cast<Verb>(verb)};
  const Field to = keys.optional(
      "to",
      "Whom it goes to: a party, or each unit of a selector. In an effect that is the `holder` by default.");
  if (setup.names_selector(to)) {
    action.selector = setup.selector(to, reads);
    reads.it = true;
  } else {
    action.to = ComponentSetup::party(to, reads, Party::holder);
  }
  if (const Field by = keys.optional("by", "The party that gets the credit, in place of the usual one."))
    action.by = ComponentSetup::party(by, reads, Party::holder);
  VerbReader(setup, keys, reads, action).read();
  check_recipient(setup, keys, to, action);
  keys.reject_unknown();
  return action;
}

}  // namespace phalanx::sim::components
