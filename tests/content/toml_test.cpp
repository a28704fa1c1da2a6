#include "content/loading.hpp"
#include "phalanx/content/limits.hpp"

namespace phalanx::content {
namespace {

class Toml : public Loading {
 protected:
  static std::int32_t thousandths(const std::string& number) {
    const Scenario scenario = load("[attribute.a]\ndefault = " + number);
    return scenario.rules->attributes.back().initial.value_or(sim::Fixed{}).raw;
  }
};

TEST_F(Toml, DecimalsBecomeExactThousandths) {
  EXPECT_EQ(thousandths("0.3"), 300);
  EXPECT_EQ(thousandths("-4.35"), -4350);
  EXPECT_EQ(thousandths("1999999.999"), 1'999'999'999);
  EXPECT_EQ(thousandths("1e3"), 1'000'000);
  EXPECT_THAT(messages("[attribute.a]\ndefault = 1.005"), IsEmpty());
}

TEST_F(Toml, AFourthPlaceRoundsAwayFromZeroWithAWarning) {
  EXPECT_EQ(thousandths("1.0005"), 1001);
  EXPECT_EQ(thousandths("-1.0005"), -1001);
  EXPECT_EQ(thousandths("1e-300"), 0);
  EXPECT_THAT(messages("[attribute.a]\ndefault = 0.3333"),
              ElementsAre(StartsWith("main.toml:3: warning: 0.3333 is rounded to 0.333")));
}

TEST_F(Toml, NumbersWithNoExactFormAreErrors) {
  for (const std::string number : {"inf", "-inf", "nan", "1e300", "2000000.001", "9223372036854775807"}) {
    EXPECT_THAT(messages("[attribute.a]\ndefault = " + number),
                ElementsAre(StartsWith("main.toml:3: error:")))
        << number;
  }
}

TEST_F(Toml, SpellingDoesNotChangeTheRulesHash) {
  const std::uint64_t plain = load("[unit.a]\nattack = 5\narmor = 1").rules->hash;
  EXPECT_EQ(load("format = 1\r\n[unit.a] # a.b.c\r\narmor = 1.0\r\n\"attack\" = 5e0\r\n[effect]").rules->hash,
            plain);
  EXPECT_NE(load("[unit.a]\nattack = 5\narmor = 2").rules->hash, plain);
}

TEST_F(Toml, AllErrorsComeInOneRunWithTheNearestName) {
  EXPECT_THAT(
      messages("sed = 1\ncommand = [{ tick = 1, unit = 1, apply = 'brun' }]\n[effect.burn]\nduraton = '1s'"),
      UnorderedElementsAre(AllOf(StartsWith("main.toml:2: error:"), HasSubstr("'seed'")),
                           AllOf(StartsWith("main.toml:3: error:"), HasSubstr("'burn'")),
                           AllOf(StartsWith("main.toml:5: error:"), HasSubstr("'duration'"))));
}

TEST_F(Toml, BadSyntaxAndBadBytesNameTheirLine) {
  EXPECT_THAT(messages("\nseed = = 1"),
              ElementsAre(StartsWith("main.toml:3: error: this is not valid TOML")));
  EXPECT_THAT(messages("# caf\xE9"), ElementsAre(StartsWith("main.toml:2: error: this is not UTF-8")));
}

TEST_F(Toml, ALaterFormatIsRefused) {
  EXPECT_THAT(messages("format = 2"), ElementsAre(StartsWith("main.toml:2: error: 'format' must be 1")));
}

TEST_F(Toml, DeepNestingIsRefusedInEverySpelling) {
  std::string dotted;
  std::string quoted;
  for (int i = 0; i < 200'000; ++i) {
    dotted += "a.";
    quoted += "'=,#'.";
  }
  const std::string brackets = "a = " + std::string(40, '[') + std::string(40, ']');
  for (const std::string& text : {dotted + "a = 1", "[" + dotted + "a]", quoted + "a = 1", brackets}) {
    EXPECT_THAT(messages(text), Contains("main.toml:2: error: values are nested more than 32 deep"));
  }
  EXPECT_THAT(messages("a = " + std::string(100'000, '[')), ElementsAre(StartsWith("main.toml:2: error:")));
}

TEST_F(Toml, DotsInTextAndCommentsAreNotNesting) {
  const std::string dots(100, '.');
  EXPECT_THAT(
      messages("# it's " + dots + "\n[unit.a.meta]\nb = \"\\\"" + dots + "\"\nc = '''\n'" + dots + "''''"),
      IsEmpty());
}

TEST_F(Toml, AFilePastTheSizeLimitIsRefused) {
  write("big.toml", "");
  std::filesystem::resize_file("big.toml", limits::max_file_bytes + 1);
  EXPECT_THAT(messages("include = ['big.toml']"),
              ElementsAre("main.toml:2: error: cannot include big.toml: it is larger than 8 MiB"));
}

TEST_F(Toml, OverridesReachTheSetupAndItsDocument) {
  const Scenario scenario = load("seed = 1", {.seed = 9, .ticks = 77});
  EXPECT_EQ(scenario.setup.seed, 9);
  EXPECT_EQ(scenario.setup.last_tick.count, 77);
  EXPECT_EQ(scenario.setup_document.find("seed")->number, 9);
  EXPECT_EQ(scenario.name, "main");
}

}  // namespace
}  // namespace phalanx::content
