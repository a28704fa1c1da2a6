#include "content/loading.hpp"

namespace phalanx::content {
namespace {

constexpr const char* buff_header = "BuffName,Enhance,Duration,Repeat,BuffWorkFunction\n";
constexpr const char* clean_rows = "Stew,HP:3.5;ATK:-2,5,1,0\nHammer,Armor:20,-1,0,1\n";

class Tables : public Loading {
 protected:
  static constexpr const char* scenario = "include = ['t.csv']\n[aliases]\nATK = 'attack'\n";

  static std::uint64_t hash_of(const std::string& table, const std::string& more = "") {
    write("t.csv", table);
    return load(scenario + more).rules->hash;
  }

  static std::vector<std::string> messages_of(const std::string& table, const std::string& more = "") {
    write("t.csv", table);
    return messages(scenario + more);
  }
};

TEST_F(Tables, ARowIsTheEffectThatTomlWouldSpellOut) {
  const std::uint64_t table = hash_of(std::string(buff_header) + clean_rows);
  EXPECT_EQ(table, load("[aliases]\nATK = 'attack'\n[effect.Stew]\nduration = '5 steps'\ntable_row = 1\n"
                        "components = [{ kind = 'work', function = 0, repeat = true, parameters = [],"
                        " enhance = { hp = 3.5, attack = -2 } }]\n"
                        "[effect.Hammer]\nduration = 'permanent'\ntable_row = 2\n"
                        "components = [{ kind = 'work', function = 1, repeat = false, parameters = [],"
                        " enhance = { armor = 20 } }]")
                       .rules->hash);
}

TEST_F(Tables, EveryWayOfSavingATableGivesOneRulesHash) {
  const std::string clean = std::string(buff_header) + clean_rows;
  std::string utf16 = "\xFF\xFE";
  for (const char letter : clean) utf16 += {letter == ',' ? '\t' : letter, '\0'};
  const std::vector<std::string> variants{
      "\xEF\xBB\xBF" + clean,
      utf16,
      "Buffs of the north,,,,\n\n" + clean + ",,,,\n# a note\n" + buff_header,
      "BuffName,Enhance,Duration,Repeat,BuffWorkFunction\r\nStew,HP:3.5;ATK:-2,5,1,0\r\nHammer,Armor:20,-1,0,"
      "1",
      "BuffName,Enhance,Duration,Repeat,BuffWorkFunction\rStew,HP:3.5;ATK:-2,5,1,0\r\rHammer,Armor:20,-1,0,"
      "1\r",
      "sep=;\nBuffName;Enhance;Duration;Repeat;BuffWorkFunction\nStew;\"HP:3,5;ATK:-2\";5;1;0\nHammer;Armor:"
      "20;-1;0;1",
      ",repeat,BUFFNAME,Notes,buff_work_function,Duration,enhance,\n"
      "0,TRUE,Stew,\"two\nlines, "
      "\"\"quoted\"\"\",0.0,5.00,atk:-2;hp:+3.50;,\n1,false,Hammer,,1,-1,ARMOR:2e1,",
      std::string(buff_header) +
          " \"Stew\" , HP : 3.5 ; ATK : -2 , 5 , 1 , 0 \nHammer\u00A0,Armor:20,\u22121,0,1,,",
      std::string(buff_header) + "Stew,HP：3.5；ATK：-2,５,1,0\nHammer,Armor:20,-1,0,1"};
  const std::uint64_t expected = hash_of(clean);
  for (const std::string& variant : variants) EXPECT_EQ(hash_of(variant), expected) << variant;
}

TEST_F(Tables, NamesMatchWithoutRegardToCaseInAnyScript) {
  const std::string more =
      "'体力' = 'hp'\n[attribute.'жажда']\ndefault = 1\n[attribute.'größe']\ndefault = 1";
  EXPECT_EQ(hash_of(std::string(buff_header) + "Суп,ЖАЖДА:1;GRÖSSE:2;体力:3,0,0,0", more),
            hash_of(std::string(buff_header) + "Суп,жажда:1;größe:2;hp:3,0,0,0", more));
}

TEST_F(Tables, RowsAreHeldLastInIncludeOrderAndThenRowOrder) {
  write("b.csv", std::string(buff_header) + "z,,1,0,0\ny,,1,0,0");
  write("a.csv", std::string(buff_header) + "x,,1,0,0");
  EXPECT_THAT(load("include = ['b.csv', 'a.csv']\n[effect.zz]").rules->catalog.effects.names(),
              ElementsAre("zz", "z", "y", "x"));
}

TEST_F(Tables, AFaultNamesItsRowColumnAndCause) {
  for (const auto& [row, message] : std::vector<std::pair<std::string, std::string>>{
           {"a,Armour:1,1,0,0",
            "Enhance: 'Armour' is no attribute and is not in [aliases]; did you mean 'armor'?"},
           {"a,HP 3,1,0,0", "Enhance: 'HP 3' must be a name and a number"},
           {"a,ATK:1;attack:2,1,0,0", "Enhance: 'attack' is named twice"},
           {"a,\"HP:1,500\",1,0,0", "Enhance: the comma in '1,500' is ambiguous"},
           {"a,HP:nan,1,0,0", "Enhance: a number must be from"},
           {"a,\"HP:1,1,0,0\nb,,1,0,0", "Enhance: a quote is never closed"},
           {"a,HP:1,1.5,0,0", "Duration: must be a whole number of steps"},
           {"a,HP:1,-2,0,0", "Duration: must be a whole number of steps"},
           {"a,HP:1,,0,0", "Duration: a number is missing"},
           {"a,HP:1,1,2,0", "Repeat: must be 1 or 0, not '2'"},
           {"a,HP:1,1,0", "BuffWorkFunction: a number is missing"},
           {"a,HP:1,1,0,0,7", "F: '7' stands past the last heading"},
           {",HP:1,1,0,0", "BuffName: the row has no name"},
           {"first,,1,0,0", "BuffName: effect 'first' is already defined at t.csv:2"}}) {
    EXPECT_THAT(messages_of(std::string(buff_header) + "first,,1,0,0\r\n\r\n" + row),
                ElementsAre(StartsWith("t.csv:4: error: column " + message)));
  }
}

TEST_F(Tables, BareSemicolonsInASemicolonTableAreNotGuessedAt) {
  EXPECT_THAT(messages_of("BuffName;Enhance;Duration;Repeat;BuffWorkFunction\na;HP:1;1;1;2;50;1;10;1"),
              ElementsAre(AllOf(StartsWith("t.csv:2: error: column F:"), HasSubstr("needs double quotes"))));
}

TEST_F(Tables, ACellThatSpillsIntoAnIgnoredColumnGetsAWarning) {
  for (const auto& [table, column] : std::vector<std::pair<std::string, std::string>>{
           {"BuffName,Duration,Repeat,BuffWorkFunction,Enhance,Notes\na,-1,0,1,attack:1,5", "Enhance"},
           {"BuffName,Duration,Repeat,BuffWorkFunction,Enhance,Notes\na,-1,0,1,attack:1,500,", "Enhance"},
           {"BuffName,Duration,Repeat,BuffWorkFunction,Enhance,Notiz\na,-1,0,1,attack:1,5;armor:2",
            "Enhance"},
           {"BuffName,Duration,Repeat,BuffWorkFunction,Enhance,Notes\na,-1,0,1,attack:1,armor:2", "Enhance"},
           {"BuffName;Duration;Repeat;BuffWorkFunction;Enhance;Notes\na;-1;0;1;attack:1;armor:2", "Enhance"},
           {"BuffName,Enhance,Notes,Duration,Repeat,BuffWorkFunction\na,attack:1,5,-1,0,1", "Enhance"},
           {"BuffName,Enhance,Repeat,BuffWorkFunction,Duration,Notes\na,attack:1,0,1,1,500", "Duration"},
           {"BuffName,Enhance,Duration,Repeat,BuffWorkFunction,Notes\na,hp:1,5,0,0,0", "BuffWorkFunction"},
           {"BuffName,Enhance,Duration,Repeat,BuffWorkFunction,Notes\na,hp:1,5,0,0,enhance,",
            "BuffWorkFunction"},
           {"BuffName,Enhance,Duration,Repeat,BuffWorkFunction,Notes\na,hunger:1,-1,1,2;30;1;10;1,5",
            "BuffWorkFunction"}}) {
    EXPECT_THAT(messages_of(table, "[attribute.hunger]\n[attribute.thirst]\n[attribute.temperature]"),
                ElementsAre(AllOf(StartsWith("t.csv:2: warning: column " + column), HasSubstr("spilled"))))
        << table;
  }
}

constexpr const char* up_to_enhance = "BuffName,Duration,Repeat,BuffWorkFunction,Enhance,";

TEST_F(Tables, ADigitRightAfterAWholeNumberIsAmbiguousUnderAnyHeading) {
  for (const char* rest :
       {"Price,Notes\na,5,0,1,attack:1,5,30", "Price\na,5,0,1,attack:1,5\nb,5,0,1,attack:2,",
        "Notes\na,5,0,1,attack:1,5 (nerfed)", "Notes\n\"a, b\",5,0,1,attack:1,5 more than a dagger"}) {
    EXPECT_THAT(messages_of(std::string(up_to_enhance) + rest),
                ElementsAre(AllOf(StartsWith("t.csv:2: warning: column Enhance"),
                                  HasSubstr("spilled at a ','; quote the cell"))))
        << rest;
  }
}

TEST_F(Tables, AColumnOfSpillsGetsOneWarningWithTheCount) {
  EXPECT_THAT(messages_of(std::string(up_to_enhance) +
                          "Icon\na,5,0,1,armor:1,x\nb,5,0,1,attack:1,5\nc,5,0,1,armor:2,5"),
              ElementsAre(AllOf(StartsWith("t.csv:3: warning: column Enhance"), HasSubstr("in 2 rows"))));
}

TEST_F(Tables, WordsQuotesPointsAndSpacesAreNoSpills) {
  for (const char* rest :
       {"Notes\nb,-1,0,1,attack:1,Tier: 2\nc,-1,0,1,attack:1,", "Notes\na,-1,0,1,attack:1.5,2\nb,-1,0,1,,2",
        "Notes\na,-1,0,1,attack:1,sharp,\nb,-1,0,1,attack:1,blunt,", "Price\na,-1,0,1,\"attack:1\",5",
        "Price\na,-1,0,1,attack:1,\"5\"", "Price\na,-1,0,1,attack:1.0,5", "Price\na,-1,0,1,attack:1, 5",
        "Notes,Price\na,-1,0,1,attack:1,,5"}) {
    EXPECT_THAT(messages_of(std::string(up_to_enhance) + rest), IsEmpty()) << rest;
  }
}

TEST_F(Tables, APointThatMayGroupThousandsGetsAWarning) {
  EXPECT_THAT(messages_of("BuffName;Enhance;Duration;Repeat;BuffWorkFunction\na;HP:0.125;1.000;1;0"),
              ElementsAre(StartsWith("t.csv:2: warning: column Duration: the point in '1.000'")));
}

TEST_F(Tables, SlotsThatDifferOnlyInCaseAreOneSlot) {
  write("t.csv", "ItemName,EquipBuff,ConsumeBuff,Slot\na,grip,,HAND\nb,grip,,hand\nc,grip,,Head");
  const Scenario loaded = load("include = ['t.csv']\n[effect.grip]\n[item.d]\nequip = 'grip'\nslot = 'Hand'");
  const std::vector<sim::ItemDef>& items = loaded.rules->items;
  EXPECT_EQ(items[0].slot, items[3].slot);
  EXPECT_EQ(items[1].slot, items[3].slot);
  EXPECT_NE(items[2].slot, items[3].slot);
}

TEST_F(Tables, AHeaderMustBeWhole) {
  EXPECT_THAT(messages_of("BuffName,Enhance,Duraton,Repeat,BuffWorkFunction"),
              ElementsAre("t.csv:1: error: column Duration: is missing from the header"));
  EXPECT_THAT(messages_of("ItemName,Slot,EquipBuff,ConsumeBuff,slot"), ElementsAre(HasSubstr("at B and E")));
  EXPECT_THAT(messages_of("a,b\n1,2"), ElementsAre(HasSubstr("no row is the header")));
}

TEST_F(Tables, AnItemRowLeavesOutItsEmptyCells) {
  const std::uint64_t table =
      hash_of("ItemName,Weight,EquipBuff,ConsumeBuff,Slot\nAxe,3,grip,,Hand\nLog", "[effect.grip]");
  EXPECT_EQ(
      table,
      load("[aliases]\nATK = 'attack'\n[effect.grip]\n[item.Log]\n[item.Axe]\nequip = 'grip'\nslot = 'hand'")
          .rules->hash);
  EXPECT_THAT(messages_of("ItemName,EquipBuff,ConsumeBuff,Slot\nAxe,grib,,Hand", "[effect.grip]"),
              ElementsAre(AllOf(StartsWith("t.csv:2: error: column EquipBuff:"), HasSubstr("'grip'"))));
}

}  // namespace
}  // namespace phalanx::content
