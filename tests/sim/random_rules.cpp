#include <map>

#include "sim/random_battle.hpp"

namespace phalanx::sim::testing {
namespace {

/// A grammar: `<name>` in a choice stands for one of that name's choices, and `<3>` for 0, 1, 2 or 3.
using Grammar = std::map<std::string, std::vector<std::string>>;

Grammar rules_grammar(bool turns) {
  Grammar grammar{
      {"time", {R"("1<9> ticks")", R"("2 ticks")", R"("1s")", R"("1 tick")", R"("7 ticks")"}},
      {"duration", {"<time>", "<time>", "<time>", "<time>", R"("permanent")"}},
      {"lasting", {R"("e<7>")"}},
      {"effect", {"<lasting>", "<lasting>", R"("i<1>")"}},
      {"tag", {R"("hot")", R"("cold")"}},
      {"type", {R"("physical")", R"("magic")", R"("true")", R"("wild")"}},
      {"who", {"holder", "source", "other"}},
      {"stat",
       {"armor", "attack", "attack_speed", "move_speed", "max_hp", "power", "range", "radius", "rage",
        "lifesteal", "max_ap", "duration_taken", "hp_regen"}},
      {"base", {"hp", "mana", "ap", "rage", "power", "max_hp"}},
      {"term",
       {"<9>", "<3>.<9>7", "stacks", "min(remaining, 5)", "event.amount * 0.3", "<who>.power",
        "<who>.hp / 40", "<who>.base.rage", "<test> * 4", "<who>.stacks(hot)", "<who>.shield / 3",
        "min(3, <who>.remaining(e<7>))"}},
      {"formula",
       {R"("<term>")", R"("<term> + <term>")", R"("<term> - <term>")", R"x("if(<test>, <term>, 1)")x"}},
      {"test", {"chance(0.5)", "chance(0.2)", "(<who>.hp < 90)", "<who>.has(e<7>)", "(not <who>.has(cold))"}},
      {"if", {"", R"(, if = "<test>")"}},
      {"event", {"apply", "expire", "<later>", "<later>", "<later>", "<later>"}},
      {"later",
       {"before_attack", "after_attack", "cast", "damage_dealt", "damage_taken", "damage_taken", "healed",
        "increase", "decrease", "turn_start", "turn_end", "kill", "death"}},
      {"to", {"", R"(, to = "<who>")", R"(, to = "other")"}},
      {"action",
       {"{ damage = <formula>, type = <type><to> }", "{ heal = <formula><to> }",
        R"({ attribute = "<base>", add = <formula><to> })", "{ apply = <effect><to> }",
        "{ apply = <effect><to> }", "{ dispel = [<tag>], count = <2><to> }", "{ remove_stacks = 1 }",
        R"({ summon = "u<2>", count = <2><to> })"}},
      {"do", {"do = [<action>]", "do = [<action>, <action>]"}},
      {"layer",
       {"add = <formula>", "percent = <formula>", "percent = -3<9>", "multiply = 1.<4>", "multiply = 0.<9>"}},
      {"trigger",
       {R"({ kind = "trigger", on = "<event>", <do><if> })",
        R"({ kind = "trigger", on = "damage_taken", cause = ["attack", "pulse"], <do> })"}},
      {"component",
       {R"({ kind = "modifier", attribute = "<stat>", <layer> })",
        R"({ kind = "modifier", attribute = "<stat>", <layer>, from = "<event>", until = "<event>" })",
        R"({ kind = "shield", amount = <formula> })", R"({ kind = "control", blocks = ["<control>"] })",
        R"({ kind = "immunity", tags = [<tag>], damage = <rarely> })",
        R"({ kind = "pre_damage", amount = "amount - <term>"<if> })",
        R"({ kind = "periodic_damage", every = <time>, per_second = <formula>, type = <type> })",
        R"({ kind = "periodic_heal", every = <time>, per_second = <formula> })",
        R"({ kind = "segmented_damage", total = <formula>, segments = 3, every = "4 ticks" })",
        R"({ kind = "periodic", every = <time>, <do><if> })",
        R"({ kind = "aura", radius = <6>, affects = "<side>", effect = <lasting> })", "<trigger>",
        "<trigger>", "<trigger>"}},
      {"control", {"act", "move", "cast", "item"}},
      {"side", {"allies", "enemies", "all"}},
      {"rarely", {"false", "false", "true"}},
      {"stacking", {"none", "refresh", "stack", "stack_and_refresh", "independent"}},
      {"until", {"", "", "", R"(until = "<later>")"}},
      {"aim", {"self", "nearest_enemy", "nearest_enemy", "nearest_ally"}},
      {"radius", {"0.5", "0.5", "0.4", "0.1", "2"}},
  };
  if (turns) grammar["time"].insert(grammar["time"].end(), {R"("1 turn")", R"("2 turns")"});
  return grammar;
}

std::string expand(Dice& dice, const Grammar& grammar, const std::string& pattern) {
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '<' || pattern[i + 1] == ' ') {
      text += pattern[i];
      continue;
    }
    const std::string name = pattern.substr(i + 1, pattern.find('>', i) - i - 1);
    i += name.size() + 1;
    if (name.size() == 1) {
      text += std::to_string(dice.between(0, name[0] - '0'));
    } else {
      const std::vector<std::string>& choices = grammar.at(name);
      text += expand(dice, grammar, choices[dice.between(0, static_cast<std::int32_t>(choices.size()) - 1)]);
    }
  }
  return text;
}

}  // namespace

std::string random_rules(Dice& dice, bool turns) {
  std::string pattern = R"toml(
[attribute.rage]
min = 0
max = 10
[effect.tagged]
tags = ["hot", "cold"]
[damage.wild]
formula = "amount * (1 + chance(0.3)) - target.armor / 10"
)toml";
  const auto define = [&](const std::string& table, int count, const std::string& body) {
    for (int i = 0; i < count; ++i)
      pattern.append("[" + table).append(std::to_string(i) + "]\n").append(body + "\n");
  };
  define("effect.e", 8, R"(duration = <duration>
stacking = "<stacking>"
max_stacks = 4
per_source = <rarely>
tags = [<tag>]
<until>
components = [<component>, <component>, <component>])");
  define("effect.i", 2, R"(duration = "instant"
components = [{ kind = "trigger", on = "apply", <do> }, <trigger>])");
  define("ability.a", 2, R"(target = "<aim>"
range = 1<9>
mana = <9>
cooldown = <time>
effects = [<effect>])");
  define("item.t", 2, "equip = <lasting>\nconsume = <effect>\nslot = \"s<1>\"");
  define("unit.u", 3, R"(max_hp = 1<9>0
max_mana = 30
mana_regen = <9>
max_ap = 9
attack = 1<9>
attack_speed = 2.<9>
range = <4>.7
vision = 1<5>
move_speed = <7>.5
radius = <radius>
power = <9>
lifesteal = 0.<2>
damage_type = <type>
passives = [<lasting>]
on_hit = [<effect>]
abilities = ["a<1>"]
items = ["t0", "t1", "t<1>"])");
  return expand(dice, rules_grammar(turns), pattern);
}

}  // namespace phalanx::sim::testing
