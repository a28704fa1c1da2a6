#include <fmt/format.h>

#include "server/admin_fixture.hpp"

namespace phalanx::server {
namespace {

/// Each piece of gear adds its own digit to an archer's attack of 9, so that the sum tells what is worn.
class RosterGear : public AdminTest {
 protected:
  void SetUp() override {
    AdminTest::SetUp();
    std::string rules = "include = ['duel.toml']\n";
    for (const auto& [item, slot, attack] :
         {std::tuple("bow", "slot = 'hand'", 10), {"sling", "slot = 'hand'", 100}, {"ring", "", 1000}}) {
      rules += fmt::format("[item.{0}]\nequip = '{0}'\n{1}\n[effect.{0}]\n", item, slot);
      rules +=
          fmt::format("components = [{{ kind = 'modifier', attribute = 'attack', add = {} }}]\n", attack);
    }
    write("packs/guild/free.toml", rules);
    write("packs/guild/auto.toml", "include = ['free.toml']\nplayer_commands = ['move']");
  }

  [[nodiscard]] Reply create_archer(const std::string& scenario, const std::string& keys) {
    host.matches.clear();
    return create("m1", R"({"scenario": "guild/)" + scenario +
                            R"(", "rosters": [{"team": 1, "units": [{"type": "archer", "at": [0, 0], )" +
                            keys + "}]}]}");
  }

  /// The archer's attack and how many items it has on tick 0, from the set-up document that a recording
  /// keeps.
  std::string archer_with(const std::string& scenario, const std::string& keys) {
    if (const Reply reply = create_archer(scenario, keys); reply.status != 201) return reply.error();
    const content::Scenario& made = host.matches.at("m1").scenario;
    sim::Diagnostics found;
    const sim::Battle battle(
        made.rules, sim::read_setup(*sim::decode(sim::encode(made.setup_document)), *made.rules, found));
    EXPECT_EQ(battle.hash(), sim::Battle(made.rules, made.setup).hash());
    std::int32_t items = 0;
    for (const sim::Cell count : battle.state().column("inventory", "count")) items += count;
    return to_string(sim::Fixed{battle.state().column("units", "value.attack").back()}) + " with " +
           std::to_string(items);
  }
};

TEST_F(RosterGear, WherePlayersMayEquipOnlyWhatIsEquippedIsWorn) {
  EXPECT_EQ(archer_with("free", R"("items": ["bow", "ring"])"), "9 with 2");
  EXPECT_EQ(archer_with("free", R"("items": ["bow", "ring"], "equipped": ["bow"])"), "19 with 2");
  EXPECT_EQ(archer_with("free", R"("equipped": ["ring", "ring"])"), "2009 with 2");
}

TEST_F(RosterGear, WherePlayersMayNotEquipAllThatFitsIsWorn) {
  EXPECT_EQ(archer_with("auto", R"("items": ["herb"])"), "9 with 1");
  EXPECT_EQ(archer_with("auto", R"("items": ["herb", "sling", "bow", "ring"])"), "1109 with 4");
  EXPECT_EQ(archer_with("auto", R"("items": ["bow", "bow"])"), "19 with 2");
  EXPECT_EQ(archer_with("auto", R"("items": ["sling", "bow"], "equipped": ["bow"])"), "19 with 2");
  EXPECT_EQ(archer_with("auto", R"("items": ["ring"], "equipped": ["ring"])"), "1009 with 1");
  EXPECT_EQ(archer_with("auto", R"("items": ["ring", "ring"], "equipped": ["ring"])"), "2009 with 2");
}

TEST_F(RosterGear, GearThatCannotBeWornIsRefusedWithItsPlace) {
  for (const char* scenario : {"free", "auto"}) {
    for (const auto& [gear, complaint] :
         {std::pair(R"(["bow", "sling"])", "has 'bow' and 'sling', which take the same slot"),
          {R"(["herb"])", "has 'herb', which has no 'equip' or 'slot'"},
          {R"(["slig"])", "names the unknown item 'slig'"},
          {"[7]", "must be a name in quotes, not 7"}}) {
      EXPECT_THAT(
          create_archer(scenario, R"("equipped": )" + std::string(gear)).error(),
          StartsWith("400 invalid_request: rosters[0].units[0]: 'equipped' " + std::string(complaint)));
    }
  }
}

TEST_F(RosterGear, AnAttributeCalledEquippedKeepsItsMeaning) {
  write("packs/guild/odd.toml", "include = ['auto.toml']\n[attribute.equipped]");
  EXPECT_EQ(archer_with("odd", R"("items": ["bow"], "attributes": {"equipped": 1})"), "9 with 1");
  EXPECT_THAT(archer_with("odd", R"("equipped": ["bow"])"),
              HasSubstr("the rules have an attribute of that name"));
}

}  // namespace
}  // namespace phalanx::server
