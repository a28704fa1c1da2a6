#include "content/loading.hpp"
#include "phalanx/content/toml_writer.hpp"

namespace phalanx::content {
namespace {

class DefinitionTables : public Loading {
 protected:
  static std::string rules_of(const std::string& toml) {
    return toml_rules(*sim::decode(load(toml).rules->encoded));
  }

  static void expect_same(const std::string& table, const std::string& toml, const std::string& more = "") {
    write("t.csv", table);
    EXPECT_EQ(rules_of("include = ['t.csv']\n" + more), rules_of(toml + "\n" + more)) << table;
    EXPECT_EQ(load("include = ['t.csv']\n" + more).rules->hash, load(toml + "\n" + more).rules->hash);
  }

  static std::vector<std::string> messages_of(const std::string& table, const std::string& more = "") {
    write("t.csv", table);
    return messages("include = ['t.csv']\n" + more);
  }
};

constexpr const char* two_effects = "[effect.burn]\n[effect.slow]\n";

TEST_F(DefinitionTables, EveryWayOfSavingATableGivesTheRulesOfItsToml) {
  const std::string header = "unit,max_hp,attack_speed,on_hit,retarget,target.score,meta.icon\n";
  const std::string clean = header + "archer,80,1.5,burn;slow,0.5s,2 * it.hp,a.png\nmonk,,,burn,,,\n";
  const std::string titled = "Unit\nUnit,of the north\n\n" + clean + ",,\n# a, note\n" + header;
  std::string utf16 = "\xFF\xFE";
  for (const char letter : clean) utf16 += {letter == ',' ? '\t' : letter, '\0'};
  for (const std::string& table : std::vector<std::string>{
           clean, utf16, "\xEF\xBB\xBF" + clean, titled,
           "sep=;\r\nUNIT;MAX_HP;ATTACK SPEED;ON-HIT;RETARGET;TARGET.SCORE;META.ICON\r\n"
           "archer;80,0;1,5;\"burn; slow;\";0,5s;2 * it.hp;a.png\r\nmonk;;;burn",
           "#|OnHit|Unit|MaxHP|attackspeed|Notes|Retarget|Target . Score|Meta.Icon\n"
           "1|burn;slow|archer|8e1|+1.50|a, b|0.5s|2 * it.hp|a.png\n2|burn|monk\n3|||||only a note",
           header + " archer ,８０,１．５,burn；slow,０.５s,２ ＊ it.hp,a.png\nmonk,,,\"['burn']\""}) {
    expect_same(
        table,
        "[unit.archer]\nmax_hp = 80\nattack_speed = 1.5\non_hit = ['burn', 'slow']\nretarget = '0.5s'\n"
        "target.score = '2 * it.hp'\nmeta.icon = 'a.png'\n[unit.monk]\non_hit = ['burn']",
        two_effects);
    EXPECT_THAT(messages_of(table, two_effects), IsEmpty()) << table;
  }
}

TEST_F(DefinitionTables, AFenceRemarksAndADashChangeNothing) {
  expect_same("```csv\nunit,armor,target.score,Remarks\na,–2,0 – it.hp,frail\n```",
              "[unit.a]\narmor = -2\ntarget.score = '0 - it.hp'");
}

TEST_F(DefinitionTables, ACellIsReadAsWhatItsKeyTakes) {
  expect_same("unit,damage_type,passives,tags,equipped,abilities,conduct\n007,TRUE,1001,yes;2,5,1.0,3",
              "[unit.007]\ndamage_type = 'true'\npassives = ['1001']\ntags = ['yes', '2']\nequipped = ['5']\n"
              "abilities = ['1.0']\nconduct = ['3']",
              "[effect.1001]\n[item.5]\nslot = 'a'\n[ability.'1.0']\n[conduct.3]\nguard = 'home'");
  expect_same("item,equip,slot\nTRUE,1001,2\nb,,Hand",
              "[item.true]\nequip = '1001'\nslot = '2'\n[item.b]\nslot = 'Hand'", "[effect.1001]");
  expect_same(
      "ability,auto,if,area,target,target.chain,effects\na,No,1,2.5,,yes,[]\nb,1,other.hp < 5,enemies,7,,;",
      "[ability.a]\nauto = false\nif = 1\narea = 2.5\ntarget.chain = true\neffects = []\n"
      "[ability.b]\nauto = true\nif = 'other.hp < 5'\narea = 'enemies'\ntarget = '7'\neffects = []",
      "[selector.7]");
  expect_same(
      "effect,stacking,max_instances,group,strength,until\na,independent,3,4,5,cast\nb,,,,,cast;kill\nc,,,,,"
      "cast;",
      "[effect.a]\nstacking = 'independent'\nmax_instances = 3\ngroup = '4'\nstrength = 5\nuntil = 'cast'\n"
      "[effect.b]\nuntil = ['cast', 'kill']\n[effect.c]\nuntil = ['cast']");
}

TEST_F(DefinitionTables, ComponentsAreTomlInACellOrNumberedHeadings) {
  const std::string toml =
      "[effect.a]\ntags = ['x;y']\ncomponents = [{ kind = 'control', blocks = ['move'] }, { kind = "
      "'trigger', on = 'cast',"
      " do = [{ damage = 3, type = 'true' }, { dispel = ['x;y'] }] }, { kind = 'immunity', damage = true }]";
  expect_same(
      "effect\ttags\tcomponents\na\t['x;y']\t{ kind = 'control', blocks = ['move'] }; { kind = “trigger”, on "
      "= ‘cast’,"
      " do = [{ damage = 3, type = 'true' }, { dispel = ['x;y'] }] }; { kind = 'immunity', damage = true }",
      toml);
  expect_same(
      "effect,tags,components.10.kind,components.10.damage,components.1.kind,components.2.kind,components.2."
      "blocks,"
      "components.3.kind,components.3.on,components.3.do.1.damage,components.3.do.1.type,components.3.do.2."
      "dispel\n"
      "a,['x;y'],immunity,TRUE,,control,move,trigger,cast,3,TRUE,['x;y']",
      toml);
  expect_same("effect,components\na,{ kind = 'forced_target' }",
              "[effect.a]\ncomponents = [{ kind = 'forced_target' }]");
}

TEST_F(DefinitionTables, MetaKeepsTextAsItIsWritten) {
  for (const auto& [cell, toml] :
       std::vector<std::pair<std::string, std::string>>{{"Slows; then stuns", "'Slows; then stuns'"},
                                                        {"[Boss] it's；big", "\"[Boss] it's；big\""},
                                                        {"No", "'No'"},
                                                        {"007", "'007'"},
                                                        {"\"1,500\"", "'1,500'"},
                                                        {R"("""7""")", "'7'"},
                                                        {"a;2", "['a', 2]"},
                                                        {"0.5", "0.5"},
                                                        {"FALSE", "false"},
                                                        {"9007199254740993", "9007199254740993"}}) {
    expect_same("unit,meta.longText\na," + cell, "[unit.a]\nmeta.longText = " + toml);
  }
}

TEST_F(DefinitionTables, AHeadingFindsAGamesAttributeOrItsAlias) {
  expect_same("unit,ЖАЖДА,spell Power,atk,conduct,Notes,Target\na,1,2,3,4,5,enemies",
              "[unit.a]\n'жажда' = 1\nSpellPower = 2\nattack = 3\nconduct = 4\nnotes = 5\ntarget = 'enemies'",
              "[aliases]\nATK = 'attack'\nTarget = 'range'\n[attribute.'жажда']\n[attribute.SpellPower]\n"
              "[attribute.conduct]\n[attribute.notes]");
}

TEST_F(DefinitionTables, AMisspeltHeadingIsOneErrorHoweverManyRows) {
  std::string table = "unit,extends,max_hpp\n";
  for (int row = 1000; row < 1600; ++row) table += "u" + std::to_string(row) + ",,5\n";
  EXPECT_THAT(messages_of(table + "a,u1000,"),
              ElementsAre(AllOf(HasSubstr("t.csv:2: error: column max_hpp: unknown key 'max_hpp'"),
                                HasSubstr("did you mean 'max_hp'?"), HasSubstr("begins with '#'"))));
}

TEST_F(DefinitionTables, AFaultNamesItsRowColumnAndCause) {
  const std::string deep = std::string(31, '[') + std::string(31, ']');
  for (const auto& [row, message] : std::vector<std::pair<std::string, std::string>>{
           {"a,lots", "Max HP: 'max_hp' must be a number, not the text 'lots'"},
           {"a,\"1,500\"", "Max HP: the comma in '1,500' is ambiguous"},
           {"a,,,,,#REF!", "meta.x: '#REF!' is what a spreadsheet saves"},
           {"a,1;2", "Max HP: 'max_hp' must be a number, not a list"},
           {"a,,burm", "on_hit: 'on_hit' names the unknown effect 'burm'; did you mean 'burn'?"},
           {"a,," + std::string(300, ';') + "[", "on_hit: this is not valid TOML"},
           {"a,,,{ scor = 1 }", "target: unknown key 'scor'"},
           {"a,,,\"{}\nb = 1\"", "target: the cell holds more than one value"},
           {"a,,,enemies,1", "target.score: cannot be filled in the same row as 'target'"},
           {"a,,,,," + deep.substr(1, 60), "meta.x: values are nested more than 32 deep"},
           {"a,,,,,,7", "G: '7' stands past the last heading"},
           {"a,\"1", "Max HP: a quote is never closed"},
           {",1", "unit: the row has no name"},
           {"first", "unit: unit 'first' is already defined at t.csv:2"}}) {
    EXPECT_THAT(messages_of("unit,Max HP,on_hit,target,target.score,meta.x\nfirst\n\n" + row, two_effects),
                ElementsAre(StartsWith("t.csv:4: error: column " + message)));
  }
}

TEST_F(DefinitionTables, AFaultyHeadingIsNamed) {
  EXPECT_THAT(messages_of("unit,max_hp,Max HP"),
              ElementsAre("t.csv:1: error: column Max HP: stands twice in the header, at B and C"));
  EXPECT_THAT(messages_of("unit,meta."), ElementsAre(HasSubstr("needs a key on each side")));
  EXPECT_THAT(messages_of("unit," + std::string(129, 'a')), ElementsAre(HasSubstr("may have 128 bytes")));
  EXPECT_THAT(messages_of("unit,meta.1,meta.a\na,1,2"),
              ElementsAre(HasSubstr("cannot be filled in the same row")));
}

TEST_F(DefinitionTables, ACellThatMayBeLostGetsAWarning) {
  for (const auto& [table, warning] : std::vector<std::pair<std::string, std::string>>{
           {"unit,attack,notes\na,1,5", "column attack: '1' is followed by '5' in the ignored column C"},
           {"unit;on_hit;notes\na;burn;slow", "column on_hit: 'burn' is followed by 'slow'"},
           {"unit,attack,armor\na,1,5,\nb,1,", "the row has 4 cells and the header 3"},
           {"unit,armor\nTotal,5", "column unit: this row defines the unit 'Total'"},
           {"unit,,armor\na,x,5\nb,y,5", "column B: has no heading, so 'x' is ignored"}}) {
    EXPECT_THAT(messages_of(table, two_effects), ElementsAre(StartsWith("t.csv:2: warning: " + warning)));
  }
}

TEST_F(DefinitionTables, ABuffOrItemTableKeepsIgnoringAColumnCalledEffect) {
  expect_same("Item\nItemName,Effect,EquipBuff,ConsumeBuff,Slot\nAxe,chops,,,Hand",
              "[item.Axe]\nslot = 'hand'");
}

TEST_F(DefinitionTables, ALogWithAColumnOfUnitsIsOneError) {
  std::string log = "tick,unit,amount\n";
  for (int tick = 0; tick < 50; ++tick) log += std::to_string(tick) + ",1,5\n";
  EXPECT_THAT(messages_of(log),
              ElementsAre(StartsWith("t.csv:1: error: column unit: most rows repeat a name")));
}

TEST_F(DefinitionTables, TooManyShapesAreRefused) {
  std::string table = "effect,components.1.kind\n";
  for (int row = 0; row < 3000; ++row) table += "e" + std::to_string(row) + ",k" + std::to_string(row) + "\n";
  EXPECT_THAT(messages_of(table),
              Contains(AllOf(StartsWith("t.csv:2050: error"), HasSubstr("more than 2048"))));
}

}  // namespace
}  // namespace phalanx::content
