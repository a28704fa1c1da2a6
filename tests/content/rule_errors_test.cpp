// What abilities, actions, selectors and changes of form are told when their keys do not go together.
#include "content/loading.hpp"

namespace phalanx::content {
namespace {

class RuleErrors : public Loading {
 protected:
  /// Each text takes the place of the `@` in `frame`, and must get one error, on `line`, with those words.
  static void expect_errors(const std::string& frame, int line,
                            std::initializer_list<std::pair<const char*, const char*>> faults) {
    for (const auto& [text, words] : faults) {
      const std::string filled = std::string(frame).replace(frame.find('@'), 1, text);
      EXPECT_THAT(
          messages(filled + "\n[effect.lasting]\ntags = ['t']\n[effect.brief]\nduration = 'instant'"),
          ElementsAre(AllOf(HasSubstr("main.toml:" + std::to_string(line) + ": error: "), HasSubstr(words))))
          << filled;
    }
  }
};

TEST_F(RuleErrors, AnAbilitysKeysMustGoTogether) {
  expect_errors(
      "ability.a = { @ }", 2,
      {
          {"width = 1", R"('width' goes only with flight = "straight")"},
          {"pierce = true", R"('pierce' goes only with flight = "straight")"},
          {"flight = 'stright'", "did you mean 'straight'"},
          {"flight = 'straight', range = 5", "needs a 'projectile_speed' and a 'range'"},
          {"flight = 'straight', projectile_speed = 5", "needs a 'projectile_speed' and a 'range'"},
          {"flight = 'straight', range = 5, projectile_speed = 5, target = 'self'", "must pick the living"},
          {"flight = 'straight', range = 5, projectile_speed = 5, target = { dead = true }",
           "must pick the living"},
          {"area = { dead = true }", "'area' cannot pick the dead"},
          {"target = 'point'", "needs an 'area' or a 'do'"},
          {"target = 'point', effects = ['lasting'], do = [{ summon = 'dummy' }]",
           "needs an 'area' for its 'effects'"},
          {"charges = 2", "'recharge'"},
          {"charges = 0, recharge = '1s'", "'charges'"},
          {"recharge = '1s'", "'recharge' goes only with 'charges'"},
          {"charges = 2, recharge = 'instant'", "'recharge' cannot be instant"},
          {"channel = '1s'", "'every'"},
          {"channel = 'permanent', every = '1s'", "'channel'"},
          {"every = '1s'", "'every' goes only with 'channel'"},
      });
  expect_errors("rules.turns = true\nability.a = { @ }", 3,
                {{"channel = '2 turns', every = '1s'", "must both be in turns"}});
}

TEST_F(RuleErrors, AnActionsKeysMustGoTogether) {
  expect_errors("ability.a = { do = [{ @ }] }", 2,
                {
                    {"damage = 5", "needs 'to'"},
                    {"remove_stacks = 1, to = 'holder'", "'effect'"},
                    {"heal = 5, to = { dead = true }",
                     "only raise, dismiss, summon, zone and terrain can go to a corpse"},
                    {"raise = 5, to = 'allies'", "give the selector dead = true"},
                    {"raise = 5, to = 'other', after = 'permanent'", "'after'"},
                    {"dismiss = false, to = 'holder'", "'dismiss' can only be true"},
                    {"interrupt = false, to = 'other'", "'interrupt' can only be true"},
                    {"copy = ['t'], to = 'holder'", "from a unit to that same unit"},
                    {"transfer = ['t'], from = 'other', to = 'other'", "from a unit to that same unit"},
                    {"cooldown = 'reset', ability = 'b', to = 'holder'", "unknown ability 'b'"},
                    {"summon = 'dummy', duration = 'instant'", "'duration' cannot be instant"},
                    {"summon = 'dummy', at = 'hom'", "did you mean 'home'"},
                    {"zone = 'lasting', duration = '1s'", "'radius'"},
                    {"zone = 'lasting', radius = 1", "'duration'"},
                    {"zone = 'brief', radius = 1, duration = '1s'", "instant"},
                    {"move = 'onto', distance = 1, to = 'other'", "'distance'"},
                    {"heal = 5, to = 'holder', by = 'sumoner'", "did you mean 'summoner'"},
                });
}

TEST_F(RuleErrors, ASelectorsKeysMustGoTogether) {
  expect_errors("selector.s = { @ }", 2,
                {
                    {"angle = 361", "at most 360"},
                    {"angle = 90, width = 1", "cannot go with 'angle'"},
                    {"toward = 'other'", "'toward' goes only with 'angle' or 'width'"},
                    {"chain = true, width = 1", "cannot be both a chain and a cone or a line"},
                    {"chain = true, dead = true", "cannot chain through the dead"},
                });
  expect_errors("unit.a = { @ }", 2, {{"target = { dead = true }", "must pick the living"}});
}

TEST_F(RuleErrors, AComponentsKeysMustGoTogether) {
  expect_errors(
      "effect.e = { components = [{ @ }] }\n[ability.a]", 2,
      {
          {"kind = 'transform', unit = 'dumy'", "did you mean 'dummy'"},
          {"kind = 'forced_walk', way = 'behind'", "'way'"},
          {"kind = 'aura', effect = 'lasting', to = { dead = true }", "cannot pick the dead"},
          {"kind = 'trigger', on = 'kill', ability = 'a', do = [{ heal = 1 }]",
           "goes only with the events cast_start"},
          {"kind = 'trigger', on = 'moved', cause = 'attack', do = [{ heal = 1 }]", "which has none"},
      });
  expect_errors("rules.turns = true\neffect.e = { components = [{ @ }] }", 3,
                {{"kind = 'forced_walk', way = 'away'", "needs real time"}});
}

}  // namespace
}  // namespace phalanx::content
