// Finds what a unit is given and can never use.
#include <algorithm>
#include <set>

#include "mistakes/ceilings.hpp"
#include "mistakes/mistakes.hpp"
#include "phalanx/content/toml_writer.hpp"

namespace phalanx::content::mistakes {
namespace {

bool waits_for_attack(const Node& component) {
  const std::span<const Node> causes = entries(component, "cause");
  return listens_only_for(component, {"before_attack", "after_attack", "miss"}) ||
         (listens_only_for(component, {"damage_dealt"}) && causes.size() == 1 &&
          causes.front().text == "attack");
}

class UnitCheck {
 public:
  UnitCheck(const CheckedContent& content, const Node& unit, const Ceilings& most, Findings& findings)
      : content_(&content), unit_(&unit), most_(most), title_(titled("unit", unit)), findings_(&findings) {}

  void check_type() const {
    check_attack();
    check_attack_values();
    check_walking();
    for (const Node& name : entries(*unit_, "abilities")) check_costs(name);
    check_ability_order();
    check_owner(*unit_);
  }

  /// `owner` is the type or one of its spawns.
  void check_owner(const Node& owner) const {
    for (const sim::AttributeId resource : {hp, mana, ap}) {
      const Node* start = owner.find(name_of(resource));
      if (start == nullptr) continue;
      const sim::AttributeId maximum = sim::maximum_of(resource);
      findings_->judge(number_of(start) > most_[maximum], *start,
                       title_ + " can never have " + toml_value(*start) + " " + start->key +
                           ", since that is above its " + sim::quote(name_of(maximum)) +
                           "; set that instead");
    }
    if (const Node* regen = owner.find("mana_regen"); number_of(regen) > 0)
      findings_->judge(most_[max_mana] <= 0, *regen,
                       "'mana_regen' does nothing, since " + title_ + " has no 'max_mana'");
    for (const Node& name : entries(owner, "passives")) check_passive(name);
  }

 private:
  using enum sim::AttributeId;

  static std::string_view name_of(sim::AttributeId attribute) {
    return sim::built_in_attributes()[sim::index(attribute)];
  }

  [[nodiscard]] bool in_turns() const { return content_->rules->catalog.turns; }
  [[nodiscard]] bool can_attack() const {
    return most_[attack] > 0 && (in_turns() || most_[attack_speed] > 0);
  }
  [[nodiscard]] std::string never_attacks() const {
    return ", but " + title_ + " never attacks; that takes an 'attack' and an 'attack_speed' above 0";
  }

  /// A passive may be shared by many units, so it is blamed only if all of it is idle.
  void check_passive(const Node& name) const {
    const std::span<const Node> components = entries(content_->definition("effect", name.text), "components");
    if (components.empty()) return;
    const std::string passive = "the passive " + sim::quote(name.text);
    if (std::ranges::all_of(components, waits_for_attack))
      findings_->judge(!can_attack(), name, passive + " waits for an attack" + never_attacks());
    if (entries(*unit_, "abilities").empty() && !content_->rules->transforms &&
        std::ranges::all_of(components, [](const Node& each) {
          return listens_only_for(each, {"cast_start", "cast", "interrupted"});
        }))
      findings_->add(name, passive + " waits for a cast, but " + title_ + " has no 'abilities'");
  }

  void check_attack() const {
    for (const char* key : {"on_hit", "projectile_speed", "damage_type"}) {
      if (!entries(*unit_, key).empty())
        findings_->judge(!can_attack(), *unit_->find(key),
                         sim::quote(key) + " is for attacks" + never_attacks());
    }
    // An ability's formulas may read these two, and an `attack` of 0 that is written out is meant.
    const bool lacks_attack = unit_->find("attack") == nullptr && entries(*unit_, "abilities").empty();
    for (const char* key : {"attack_speed", "range"}) {
      if (const Node* value = unit_->find(key); lacks_attack && number_of(value) > 0)
        findings_->judge(!can_attack(), *value, sim::quote(key) + " is for attacks" + never_attacks());
    }
    if (!in_turns() || !can_attack()) return;
    findings_->judge(most_[max_ap] < most_.cheapest_attack, *unit_,
                     title_ + " can never attack in a turn, since its 'max_ap' is below its 'attack_ap'");
  }

  /// Whether the unit can be the source of an effect, which may read its attributes or deal damage for it.
  [[nodiscard]] bool has_effects() const {
    const auto lists_any = [](const Node& owner) {
      return std::ranges::any_of(std::array{"abilities", "passives", "items", "equipped"},
                                 [&](const char* key) { return !entries(owner, key).empty(); });
    };
    return lists_any(*unit_) || content_->rules->transforms ||
           std::ranges::any_of(
               content_->spawns(),
               [&](const Node& spawn) { return text_at(spawn, "unit") == unit_->key && lists_any(spawn); }) ||
           std::ranges::any_of(content_->commands(),
                               [](const Node& command) { return command.find("apply") != nullptr; });
  }

  void check_attack_values() const {
    for (const char* key : {"attack", "lifesteal"}) {
      if (const Node* value = unit_->find(key); number_of(value) > 0)
        findings_->judge(!can_attack() && !has_effects(), *value,
                         sim::quote(key) + " is for attacks" + never_attacks());
    }
  }

  void check_walking() const {
    const Node* distance = unit_->find("keep_distance");
    if (number_of(distance) <= 0) return;
    findings_->judge(most_[move_speed] <= 0, *distance,
                     "'keep_distance' does nothing, since " + title_ + " has no 'move_speed'");
    if (!can_attack() || most_[move_speed] <= 0 || !entries(*unit_, "abilities").empty()) return;
    findings_->judge(number_of(distance) > most_[range], *distance,
                     "'keep_distance' is above the 'range' of " + title_ +
                         ", so it backs away from where it could attack");
  }

  void check_costs(const Node& name) const {
    const Node& ability = content_->definition("ability", name.text);
    for (const sim::AttributeId resource : {mana, ap}) {
      const Node* cost = ability.find(name_of(resource));
      if (cost == nullptr) continue;
      const sim::AttributeId maximum = sim::maximum_of(resource);
      const std::string start = title_ + " can never cast " + sim::quote(name.text) + ", which costs " +
                                toml_value(*cost) + " " + cost->key;
      const bool fits = number_of(cost) <= most_[maximum];
      findings_->judge(!fits, name, start + ": its " + sim::quote(name_of(maximum)) + " is less");
      if (fits)
        findings_->judge(number_of(cost) > most_[resource], name,
                         start + ": it starts with less, and nothing gives it more");
    }
  }

  /// A unit casts only the first ability that it can, so one that it always can hides the rest.
  void check_ability_order() const {
    if (in_turns()) return;
    const Node* always_ready = nullptr;
    for (const Node& name : entries(*unit_, "abilities")) {
      const sim::AbilityDef& ability = compiled_ability(*content_, name.text);
      if (!ability.automatic) continue;
      if (always_ready != nullptr && always_ready->text != name.text) {
        findings_->add(name, title_ + " never casts " + sim::quote(name.text) + " by itself, since " +
                                 sim::quote(always_ready->text) +
                                 " comes first and has no 'cooldown', cost, target or 'if'");
      } else if (ability.cooldown == sim::Duration{} && ability.charges == 0 &&
                 ability.mana == sim::Fixed{} && ability.ap == sim::Fixed{} &&
                 ability.target == sim::SelectorId::none && !ability.condition) {
        always_ready = &name;
      }
    }
  }

  const CheckedContent* content_;
  const Node* unit_;
  Ceilings most_;
  std::string title_;
  Findings* findings_;
};

/// Finds what waits for a command, which never comes if no player, computer, override or script gives one.
class CommandCheck {
 public:
  CommandCheck(const CheckedContent& content, Findings& findings)
      : content_(&content), findings_(&findings), kinds_(content.scenario->player_commands) {
    note_verbs(content.commands());
    note_verbs(content.definitions("conduct"));
    for (const Node& unit : content.definitions("unit")) note_verbs(entries(unit, "conduct"));
    // With no list of its own, the computer may do only what a player may.
    const sim::Setup& setup = content.scenario->setup;
    if (setup.barred_commands != 0 &&
        std::ranges::count(setup.seats, sim::Player::computer, &sim::SeatSetup::player) > 0)
      kinds_ |=
          ~setup.barred_commands & (sim::bit(sim::CommandKind::cast) | sim::bit(sim::CommandKind::consume));
  }

  /// `owner` is a unit type or a spawn.
  void check_owner(const Node& owner) const {
    for (const Node& name : entries(owner, "items")) check_item(name);
    for (const Node& name : entries(owner, "abilities")) {
      if (compiled_ability(*content_, name.text).automatic) continue;
      findings_->judge(
          !can_come(sim::CommandKind::cast, "cast", name), name,
          "ability " + sim::quote(name.text) +
              " has auto = false, and no command can cast it; add \"cast\" to 'player_commands'");
    }
  }

 private:
  void note_verbs(std::span<const Node> commands) {
    for (const Node& command : commands) {
      for (const char* verb : {"equip", "consume", "cast"}) scripted_.emplace(verb, text_at(command, verb));
    }
  }

  [[nodiscard]] bool can_come(sim::CommandKind kind, std::string_view verb, const Node& name) const {
    return (kinds_ & sim::bit(kind)) != 0 || scripted_.contains({verb, name.text});
  }

  void check_item(const Node& name) const {
    const Node& item = content_->definition("item", name.text);
    const bool is_gear = item.find("equip") != nullptr;
    const bool is_consumable = item.find("consume") != nullptr;
    if (!is_gear && !is_consumable) return;
    const bool is_usable = (is_gear && can_come(sim::CommandKind::equip, "equip", name)) ||
                           (is_consumable && can_come(sim::CommandKind::consume, "consume", name));
    findings_->judge(!is_usable, name,
                     titled("item", item) + " is carried, and no command can " +
                         (is_gear ? "equip it; list it under 'equipped'"
                                  : R"(consume it; add "consume" to 'player_commands')"));
  }

  const CheckedContent* content_;
  Findings* findings_;
  /// The bits of the commands that a player or the computer may give.
  std::uint32_t kinds_;
  /// Each verb of the script and of the overrides, with the name that it is given.
  std::set<std::pair<std::string_view, std::string_view>> scripted_;
};

}  // namespace

void find_idle_unit_keys(const CheckedContent& content, const Deliveries& deliveries, Findings& findings) {
  if (content.has_own_code()) return;
  const std::map<std::string_view, Ceilings> ceilings = find_ceilings(content, deliveries);
  std::vector<const Node*> owners;
  for (const auto& [name, most] : ceilings) {
    owners.push_back(&content.definition("unit", name));
    UnitCheck(content, *owners.back(), most, findings).check_type();
  }
  for (const Node& spawn : content.spawns()) {
    const std::string_view name = text_at(spawn, "unit");
    owners.push_back(&spawn);
    UnitCheck(content, content.definition("unit", name), ceilings.at(name), findings).check_owner(spawn);
  }
  if (content.scenario == nullptr) return;
  const CommandCheck commands(content, findings);
  for (const Node* owner : owners) commands.check_owner(*owner);
}

}  // namespace phalanx::content::mistakes
