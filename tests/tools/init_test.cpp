#include "tools/program.hpp"

namespace phalanx::tools {
namespace {

using InitCommand = WithProgram;

TEST_F(InitCommand, EveryPackStartsAGameThatChecksAndPassesItsTests) {
  for (const std::string pack : {"autobattler", "lanes", "mass-battle", "survival", "tactics"}) {
    const std::string folder = "'my games/" + pack + "'";
    EXPECT_THAT(phalanx(std::string("init --pack ").append(pack).append(" ").append(folder)).out,
                HasSubstr("phalanx run "));
    EXPECT_GT(phalanx("check --strict --json " + folder).json()["scenarios"], 4);
    EXPECT_EQ(phalanx("test " + folder).exit, 0);
  }
}

TEST_F(InitCommand, ItOverwritesNothingAndNamesThePacks) {
  write("mine/demo.toml", "mine");
  for (const std::string folder : {"mine", "mine/demo.toml", "''"}) {
    const Finished refused = phalanx("init " + folder);
    EXPECT_EQ(refused.exit, 2);
    EXPECT_THAT(refused.err, HasSubstr("neither a new folder nor an empty one"));
  }
  EXPECT_EQ(read("mine/demo.toml"), "mine");
  EXPECT_THAT(phalanx("init new --pack ../packs").err,
              HasSubstr("autobattler, lanes, mass-battle, survival, tactics"));
  EXPECT_FALSE(std::filesystem::exists("new"));
}

}  // namespace
}  // namespace phalanx::tools
