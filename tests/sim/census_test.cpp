#include <gmock/gmock.h>

#include <regex>

#include "sim/play.hpp"

namespace phalanx::sim::testing {
namespace {

/// Selectors of every shape that a census serves. Each `@` ends a formula of theirs.
constexpr const char* crowd_of_seekers = R"toml(
spawn = [
  { unit = "sniper", team = 1, at = [0, 0], count = 24, columns = 3, spacing = [1, 1], jitter = 0.4 },
  { unit = "healer", team = 1, at = [-3, 0], count = 24, columns = 3, spacing = [1, 1] },
  { unit = "totem", team = 1, at = [2, -2], count = 2 },
  { unit = "healer", team = 2, at = [9, 0], count = 20, columns = 2, spacing = [0, 1] },
  { unit = "sniper", team = 2, at = [7, 0], count = 28, columns = 4, spacing = [1, 1] },
  { unit = "sniper", team = 3, at = [3, 12], count = 16, columns = 8, spacing = [1, 1] },
]
[unit.sniper]
attack = 6
range = 3
move_speed = 2
vision = 7
target = { score = "-floor(it.hp / 30)@" }
abilities = ["snipe", "arc", "lure"]
passives = ["pack", "spite"]
[unit.healer]
max_hp = 70
attack = 3
move_speed = 2
vision = 7
tags = ["holy"]
abilities = ["mend"]
passives = ["choir"]
[unit.totem]
prop = true
passives = ["choir"]

[ability.snipe]
cooldown = "1s"
target = { if = "not it.has(marked)@", score = "-it.x@" }
effects = ["marked"]
[ability.arc]
cooldown = "0.5s"
range = 5
target = { within = 2, count = 3, chain = true, score = "it.is(holy)@" }
effects = ["shock"]
[ability.lure]
cooldown = "2s"
range = 1
target = { if = "it.hp < 40@" }
effects = ["lured"]
[ability.mend]
cooldown = "0.3s"
range = 4
target = { side = "allies", include_centre = true, count = 2, score = "it.max_hp - it.hp@" }
effects = ["mended"]

[effect.shock]
duration = "instant"
components = [{ kind = "trigger", on = "apply", do = [{ damage = 2 }] }]
[effect.mended]
duration = "instant"
components = [{ kind = "trigger", on = "apply", do = [{ heal = 1 }] }]
[effect.marked]
duration = "0.5s"
[effect.lured]
duration = "1s"
components = [{ kind = "convert" }]
[effect.pack]
components = [{ kind = "modifier", attribute = "armor", add = "count(hurt) + sum(foes, it.hp@) / 500", live = true }]
[effect.spite]
components = [{ kind = "trigger", on = "damage_taken", cause = "attack", do = [{ damage = "count(hurt) / 9", to = { count = 2, score = "it.hp@" } }] }]
[effect.choir]
components = [{ kind = "periodic", every = "0.2s", do = [{ heal = "count(choir) / 20", to = { side = "allies", count = 1, if = "it.has(marked)@" } }] }]

[selector.hurt]
side = "allies"
if = "it.hp < it.max_hp@"
[selector.foes]
[selector.choir]
side = "all"
include_centre = true
if = "1@"
)toml";

TEST(Census, ASearchFindsTheSameWithOneAsWithout) {
  // What reads the seeker cannot be shared.
  const auto rules_with = [](const char* ending) {
    return std::regex_replace(crowd_of_seekers, std::regex("@"), ending);
  };
  for (const std::string settings : {"seed = 1", "seed = 2\nrules = { fog = true }"}) {
    Play shared(settings + rules_with(""));
    Play alone(settings + rules_with(" + 0 * holder.hp"));
    for (std::int32_t tick = 1; tick <= 200; ++tick) {
      shared.to(tick);
      alone.to(tick);
      ASSERT_EQ(shared.battle.hash(), alone.battle.hash()) << settings << ", tick " << tick;
    }
    EXPECT_GT(shared.events_of(EventKind::death).size(), 5U);
  }
}

TEST(Census, ThousandsMayEachCountTheirSideAndPickTheWeakestOfAll) {
  Play play(R"toml(spawn = [
  { unit = "cleric", team = 1, at = [0, 0], count = 5000, columns = 50 },
  { unit = "post", team = 2, at = [200, 0], count = 4999, columns = 50 },
  { unit = "post", team = 2, at = [400, 0], max_hp = 99 },
]
[unit.cleric]
passives = ["devotion"]
abilities = ["smite"]
[unit.post]
[ability.smite]
target = { score = "-it.max_hp" }
do = [{ damage = 0.01, to = "other" }]
[effect.devotion]
components = [{ kind = "modifier", attribute = "power", add = "count(order)", live = true }]
[selector.order]
side = "allies"
if = "it.is(cleric)")toml");
  play.to(1);
  ASSERT_FALSE(play.battle.is_over());
  EXPECT_EQ(play.value(1, "power"), "4999");
  EXPECT_EQ(play.value(10'000, "hp"), "49");
}

}  // namespace
}  // namespace phalanx::sim::testing
