#include <map>

#include "sim/random_battle.hpp"

namespace phalanx::sim::testing {
namespace {

/// A grammar: `<name>` in a choice stands for one of that name's choices, and `<3>` for 0, 1, 2 or 3.
using Grammar = std::map<std::string, std::vector<std::string>>;

Grammar rules_grammar(bool turns, bool has_map) {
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
        "lifesteal", "max_ap", "duration_taken", "hp_regen", "vision", "max_mana"}},
      {"base", {"hp", "mana", "ap", "rage", "power", "max_hp"}},
      {"term",
       {"<9>", "<3>.<9>7", "stacks", "min(remaining, 5)", "event.amount * 0.3", "<who>.power",
        "<who>.hp / 40", "<who>.base.rage", "<test> * 4", "<who>.stacks(hot)", "<who>.shield / 3",
        "min(3, <who>.remaining(e<7>))", "count(<named>)", "sum(<named>, it.power + nth)",
        "distance(holder, <who>)", "random() * 5", "<who>.is(big) + time"}},
      {"formula",
       {R"("<term>")", R"("<term> + <term>")", R"("<term> - <term>")", R"x("if(<test>, <term>, 1)")x"}},
      {"test",
       {"chance(0.5)", "chance(0.2)", "(<who>.hp < 90)", "<who>.has(e<7>)", "(not <who>.has(cold))",
        "(<who>.team == holder.team)", "<who>.blocked(<control>)"}},
      {"if", {"", R"(, if = "<test>")"}},
      {"event", {"apply", "expire", "removed", "<later>", "<later>", "<later>", "<later>"}},
      {"later",
       {"before_attack", "after_attack", "cast", "damage_dealt", "damage_taken", "damage_taken", "healed",
        "increase", "decrease", "turn_start", "turn_end", "kill", "death", "dying", "broken", "miss"}},
      {"to", {"", R"(, to = "<who>")", R"(, to = "other")", R"(, to = "<named>")", ", to = <selector>"}},
      {"named", {"s0", "s1", "allies", "nearest_enemy"}},
      {"selector",
       {R"({ side = "<side>", of = "<who>", around = "<who>", include_centre = <rarely>, <picking> })"}},
      {"picking",
       {"within = <5>", "count = <3>, score = <score>", "within = 4, count = 3, chain = true",
        R"x(count = 2, if = "chance(0.5)")x",
        R"x(within = 9, if = "it.is(big) or it.has(hot)", score = <score>)x"}},
      {"score", {R"("-it.hp")", R"x("random()")x", R"x("distance(holder, it)")x", R"("it.power")"}},
      {"way", {"away", "toward", "behind"}},
      {"action",
       {"{ damage = <formula>, type = <type><to> }", "{ heal = <formula><to> }",
        R"({ attribute = "<base>", add = <formula><to> })", "{ apply = <effect><to> }",
        "{ apply = <effect><to> }", "{ dispel = [<tag>], count = <2><to> }", "{ remove_stacks = 1 }",
        "{ apply = <effect>, stacks = <3><to> }", "{ remove_stacks = <3>, effect = <lasting><to> }",
        R"({ move = "<way>", distance = <formula><to> })", R"({ summon = "u<2>", count = <2><to> })"}},
      {"do", {"do = [<action>]", "do = [<action>, <action>]"}},
      {"layer",
       {"add = <formula>", "percent = <formula>", "percent = -3<9>", "multiply = 1.<4>", "multiply = 0.<9>"}},
      {"trigger",
       {R"({ kind = "trigger", on = "<event>", <do><if> })",
        R"({ kind = "trigger", on = "<event>", <do><if> })",
        R"({ kind = "trigger", on = "dying", do = [{ heal = 60 }, { remove_stacks = 1 }] })",
        R"({ kind = "trigger", on = "damage_taken", cause = ["attack", "pulse"], <do> })"}},
      {"component",
       {R"({ kind = "modifier", attribute = "<stat>", <layer> })",
        R"({ kind = "modifier", attribute = "<stat>", <layer>, from = "<event>", until = "<event>" })",
        R"({ kind = "modifier", attribute = "<stat>", <layer>, live = true<if> })",
        R"({ kind = "forced_target" })",
        R"({ kind = "evade", if = "<test>" })",
        R"({ kind = "evade"<if>, <do> })",
        R"({ kind = "pre_damage", amount = "amount - holder.mana / 9", do = [{ attribute = "mana", add = -3 }, <action>] })",
        R"({ kind = "pre_heal", amount = "amount - <term>"<if> })",
        R"({ kind = "pre_apply", tags = [<tag>], amount = <2>, duration_scale = 0.<9><if>, <do> })",
        R"({ kind = "aura", to = <selector>, effect = <lasting> })",
        R"({ kind = "shield", amount = <formula> })",
        R"({ kind = "control", blocks = ["<control>"] })",
        R"({ kind = "immunity", tags = [<tag>], damage = <rarely> })",
        R"({ kind = "pre_damage", amount = "amount - <term>"<if> })",
        R"({ kind = "periodic_damage", every = <time>, per_second = <formula>, type = <type> })",
        R"({ kind = "periodic_heal", every = <time>, per_second = <formula> })",
        R"({ kind = "segmented_damage", total = <formula>, segments = 3, every = "4 ticks" })",
        R"({ kind = "periodic", every = <time>, <do><if> })",
        R"({ kind = "aura", radius = <6>, affects = "<side>", effect = <lasting> })",
        "<trigger>",
        "<trigger>",
        "<trigger>"}},
      {"control", {"act", "move", "cast", "item", "targeting", "sight"}},
      {"side", {"allies", "enemies", "all"}},
      {"rarely", {"false", "false", "true"}},
      {"stacking",
       {R"("none")", R"("refresh")", R"("stack")", R"("stack_and_refresh")", R"("independent")",
        "\"independent\"\nmax_instances = 2"}},
      {"policy",
       {"", "", R"(refresh = "extend")", "restart_beat = true", R"(expires = "by_stack")",
        R"(potency = "latest")", R"(potency = "strongest")", "potency = \"strongest\"\nstrength = <formula>",
        "group = \"g\"\nstrength = <formula>"}},
      {"delivery",
       {"", "", "area = <4>", "at_point = true\narea = <selector>", "cast_time = <time>",
        "projectile_speed = 1<9>", "cast_time = <time>\nprojectile_speed = 9\narea = 2", R"(if = "<test>")"}},
      {"habit",
       {"", "", "keep_distance = 2", "projectile_speed = 2<9>",
        "target = { score = <score> }\nretarget = \"5 ticks\"", R"(tags = ["big"])",
        R"x(target = { if = "it.is(big) or it.hp < 80" })x"}},
      {"attack", {"1<9>", "1<9>", "1<9>", "0"}},
      {"speed", {"<7>.5", "<7>.5", "<7>.5", "0"}},
      {"vision", {"vision = 1<5>", "vision = <5>", ""}},
      {"gear", {"", R"(equipped = ["t<1>"])", R"(equipped = ["ring", "ring"])"}},
      {"body",
       {"<component>, <component>, <component>", "<component>, <component>, <component>",
        "<component>, <component>, <component>", R"({ kind = "shield", amount = <formula> })"}},
      {"until", {"", "", "", R"(until = "<later>")"}},
      {"aim", {R"("self")", R"("nearest_enemy")", R"("nearest_enemy")", R"("nearest_ally")", "<selector>"}},
      {"radius", {"0.5", "0.5", "0.4", "0.1", "2"}},
      {"aiming", {"target = <aim>\n<delivery>"}},
      {"charges", {""}},
  };
  if (turns) grammar["time"].insert(grammar["time"].end(), {R"("1 turn")", R"("2 turns")"});
  if (!has_map) return grammar;
  grammar["terrain"] = {R"("floor")", R"("wall")", R"("mud")", R"("water")", R"("smoke")", R"("road")"};
  grammar["action"].insert(
      grammar["action"].end(),
      {"{ terrain = <terrain><to> }", "{ terrain = <terrain>, radius = <1>.<9>, only = <terrain><to> }"});
  grammar["gear"].emplace_back(R"(crosses = ["water", "mud"])");
  grammar["radius"] = {"0.5", "0.5", "0.4", "0.1", "0", "0.7", "1.2"};
  return grammar;
}

/// Adds places, the life of units, charges, channels and copies.
void add_rarer_pieces(Grammar& grammar, bool turns) {
  const auto add = [&](const std::string& name, const std::vector<std::string>& choices) {
    grammar[name].insert(grammar[name].end(), choices.begin(), choices.end());
  };
  add("who", {"holder", "source", "other", "summoner"});
  add("term", {"<who>.x", "<who>.y", "count_types(<named>)", "sum(fallen, it.power)", "<who>.casting",
               "same(<who>, other) + in_sight(holder, <who>)", "<who>.stacks(hot, <who>)"});
  add("later", {"cast_start", "interrupted", "moved", "moved", "spawn", "rise"});
  add("picking",
      {"angle = 1<9>0, within = 5", R"(width = <3>, toward = "<who>")", "props = true, within = 4"});
  add("selector", {R"({ side = "<side>", around = "spot", <picking> })", grammar["selector"].front()});
  add("lasting",
      {R"("e<7>")", R"("e<7>")", R"("e<7>")", R"("e<7>")", R"("e<7>")", R"("e<7>")", R"("turncoat")"});
  add("way", {"away", "toward"});
  add("place", {R"("<who>")", R"("spot")", R"("home")"});
  add("at", {"", ", at = <place>"});
  add("after", {"", ", after = <time>", ", after = <time>, after_scale = <formula>"});
  add("dead", {R"("fallen")", R"x({ side = "<side>", dead = true, count = 1, score = "random()" })x"});
  add("at_a_place", {R"({ zone = <lasting>, radius = <3>.5, duration = <time>, side = "<side>"<at> })",
                     R"({ summon = "u<2>", duration = <time><at> })",
                     R"({ summon = "totem", duration = <duration><at> })"});
  add("on_a_unit", {R"(move = "onto", anchor = <place>)", R"(move = "<way>", distance = 2, anchor = <place>)",
                    "cooldown = <formula>", R"(cooldown = "reset", ability = "a<1>")", "interrupt = true",
                    R"(damage = <formula>, by = "<who>")", "apply = <effect>, duration_scale = <formula>"});
  add("action",
      {"<at_a_place>", "<at_a_place>", "{ <on_a_unit><to> }", "{ <on_a_unit><to> }", "{ <on_a_unit><to> }",
       R"({ copy = [<tag>], to = "<named>", from = "<who>" })",
       R"({ transfer = [<tag>], count = 1, to = "<named>", from = "<who>" })",
       "{ raise = 50, to = <dead><at><after> }", "{ dismiss = true, to = <dead> }",
       R"({ summon = "u<2>", to = <dead> })",
       R"({ dismiss = true, to = { side = "<side>", props = true, if = "it.is(totem) or it.hp < 20" } })"});
  add("component",
      {R"({ kind = "transform", unit = "u<2>" })", R"({ kind = "transform", unit = "totem" })",
       R"({ kind = "trigger", on = "death", do = [{ raise = "holder.max_hp / 2"<at><after> }] })",
       R"({ kind = "trigger", on = "death", do = [{ raise = 30<at><after> }] })",
       R"({ kind = "pre_damage", cause = "attack", amount = "amount / 2", do = [{ damage = "amount / 2", type = "event.type", to = "source", by = "other" }] })"});
  if (!turns)
    add("component",
        {R"({ kind = "forced_walk", way = "away" })", R"({ kind = "forced_walk", way = "toward" })"});
  add("own", {"<at_a_place>", R"({ <on_a_unit>, to = "<who>" })"});
  add("aiming", {"target = <aim>\n<delivery>\ndo = [<own>]", "target = <aim>\n<delivery>\n<channel>",
                 "flight = \"straight\"\nprojectile_speed = 2<9>\nwidth = <2>\npierce = <2>\ndo = [<own>]",
                 "target = \"point\"\narea = <selector>\ndo = [<own>]\n<channel>",
                 "target = <dead>\ndo = [{ raise = 40, to = \"other\" }]"});
  add("channel", {"channel = \"9 ticks\"\nevery = \"4 ticks\"",
                  turns ? "channel = \"2 turns\"\nevery = \"1 turn\"" : ""});
  add("charges", {"charges = 2\nrecharge = <duration>"});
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

std::string random_conduct(Dice& dice, bool turns, bool has_map) {
  Grammar grammar = rules_grammar(turns, has_map);
  grammar["who"] = {"holder"};
  grammar["when"] = {"", R"(if = "<test>")", R"(if = "<test>")"};
  grammar["until"] = {"", R"(until = "<test>")"};
  grammar["whose"] = {"", R"(player = "human")", R"(player = "computer")"};
  grammar["taste"] = {"", "", R"x(if = "other.hp > 20 or chance(0.5)")x",
                      R"x(score = "amount * (1 + other.is(big)) + random()")x"};
  return expand(dice, grammar, R"toml(
[computer]
caution = "<2> * holder.hp / 200"
pace = "1 tick"
<taste>
[conduct.c0]
if = "holder.hp < holder.max_hp * 0.<9>"
<until>
retreat = "home"
[conduct.c1]
<when>
guard = "home"
within = <6>
[conduct.c2]
<when>
<until>
<whose>
guard = "here"
[conduct.c3]
<when>
cast = "a<1>"
[conduct.c4]
if = "<test> and time > 0.<9>"
consume = "t<1>"
)toml");
}

std::string random_rules(Dice& dice, bool turns, bool has_map) {
  std::string pattern = R"toml(
[attribute.rage]
private = <rarely>
min = 0
max = 10
[effect.tagged]
tags = ["hot", "cold"]
[unit.tagged]
tags = ["big"]
[selector.s0]
side = "<side>"
within = <6>
[selector.s1]
count = 2
score = <score>
[item.ring]
equip = <lasting>
[damage.wild]
ignores_shields = <rarely>
formula = "amount * (1 + chance(0.3)) - target.armor / 10"
)toml";
  const auto define = [&](const std::string& table, int count, const std::string& body) {
    for (int i = 0; i < count; ++i)
      pattern.append("[" + table).append(std::to_string(i) + "]\n").append(body + "\n");
  };
  define("effect.e", 8, R"(duration = <duration>
stacking = <stacking>
<policy>
max_stacks = 4
per_source = <rarely>
private = <rarely>
tags = [<tag>]
<until>
components = [<body>])");
  define("effect.i", 2, R"(duration = "instant"
components = [{ kind = "trigger", on = "apply", <do> }, <trigger>])");
  define("ability.a", 2, R"(<aiming>
<charges>
range = 1<9>
mana = <9>
cooldown = <time>
effects = [<effect>])");
  define("item.t", 2, "equip = <lasting>\nconsume = <effect>\nslot = \"s<1>\"");
  define("unit.u", 3, R"(max_hp = 1<9>0
max_mana = 30
mana_regen = <9>
max_ap = 9
attack = <attack>
attack_speed = 2.<9>
range = <4>.7
<vision>
move_speed = <speed>
radius = <radius>
power = <9>
lifesteal = 0.<2>
true_sight = <3>
damage_type = <type>
passives = [<lasting>]
on_hit = [<effect>]
abilities = ["a<1>"]
items = ["t0", "t1", "t<1>"]
<gear>
<habit>)");
  Grammar grammar = rules_grammar(turns, has_map);
  // A third of the battles go without them, so that the common pieces meet each other as often as in a real
  // game.
  if (!dice.one_in(3)) {
    add_rarer_pieces(grammar, turns);
    pattern += R"toml([selector.fallen]
side = "<side>"
dead = true
within = 9
[effect.turncoat]
duration = <duration>
per_source = <rarely>
tags = [<tag>]
components = [{ kind = "convert" }, <component>]
[unit.totem]
prop = true
attack = <attack>
radius = <radius>
passives = [<lasting>]
)toml";
  }
  return expand(dice, grammar, pattern);
}

}  // namespace phalanx::sim::testing
