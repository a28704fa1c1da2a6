#include "content/loading.hpp"

namespace phalanx::content {
namespace {

using Names = Loading;
using ::testing::EndsWith;

TEST_F(Names, ASlipOrAUsualSynonymGetsAGuess) {
  for (const auto& [text, meant] : std::vector<std::pair<std::string, std::string>>{
           {"[unit.a]\nHitPoints = 1", "'max_hp' or 'hp'"},
           {"[unit.a]\nmaxHP = 1", "'max_hp'"},
           {"[unit.a]\ndamage = 1", "'attack'"},
           {"[unit.a]\nspeed = 1", "'move_speed'"},
           {"[unit.a]\ndefense = 1", "'armor'"},
           {"[unit.a]\nragne = 1", "'range'"},
           {"[ability.a]\nspeed = 1", "'projectile_speed'"},
           {"[ability.a]\nmana_cost = 1", "'mana'"},
           {"[ability.a]\ncost = 1", "'mana'"},
           {"[ability.a]\nap_cost = 1", "'ap'"},
           {"[ability.a]\ncd = '1s'", "'cooldown'"},
           {"[selector.a]\nside = 'friends'", "'allies'"},
           {"[effect.a]\ncomponents = [{ kind = 'dot' }]", "'periodic_damage'"},
           {"[effect.a]\nuntil = 'on_death'", "'death'"}}) {
    EXPECT_THAT(messages(text), ElementsAre(HasSubstr("; did you mean " + meant + "?"))) << text;
  }
}

TEST_F(Names, ANameLikeNoneGetsTheChoices) {
  EXPECT_THAT(messages("[item.a]\nmana = 1"),
              ElementsAre("main.toml:3: error: unknown key 'mana' in item 'a'; the choices are computer, "
                          "consume, equip, meta, slot"));
  EXPECT_THAT(messages("[selector.a]\nside = 'left'"),
              ElementsAre(EndsWith("cannot be 'left'. It is one of allies, enemies, all")));
}

TEST_F(Names, TheCostOfAUnitIsNotTakenForItsMana) {
  for (const std::string key : {"cost", "mana_cost", "ap_cost"})
    EXPECT_THAT(messages("[unit.a]\n" + key + " = 5"), ElementsAre(HasSubstr("; the choices are"))) << key;
}

TEST_F(Names, ALongListOfChoicesIsCutShort) {
  std::string text = "[item.a]\nequip = 'zzz'";
  for (int i = 0; i < 500; ++i) text += "\n[effect.effect_" + std::to_string(i) + "]";
  EXPECT_THAT(messages(text), ElementsAre(AllOf(EndsWith(" more"), ::testing::SizeIs(::testing::Lt(700)))));
}

TEST_F(Names, TheNeighboursOfAMissingFileAreNotListed) {
  write("secret.toml", "");
  EXPECT_THAT(messages("include = ['other.toml']"), ElementsAre(::testing::Not(HasSubstr("secret"))));
}

TEST_F(Names, AKeyUnderTheWrongHeadingIsToldWhereItBelongs) {
  for (const char* text :
       {"[rules]\nseed = 1", "[rules]\ncommand = []", "[effect.a]\ninclude = ['b.toml']",
        "[unit.a.meta]\nexpect = [{ tick = 1, unit = 1, hp = 1 }]", "[aliases]\nexpect = []"}) {
    EXPECT_THAT(messages(text),
                Contains(AllOf(StartsWith("main.toml:3:"), HasSubstr("above the first [heading]"))))
        << text;
  }
  EXPECT_THAT(messages("turns = true"), ElementsAre(EndsWith("it belongs under [rules]")));
  EXPECT_THAT(messages("[unit.a]\nmeta = { seed = 1 }"), IsEmpty());
}

}  // namespace
}  // namespace phalanx::content
