#include "content/loading.hpp"

namespace phalanx::content {
namespace {

namespace fs = std::filesystem;

class Root : public Loading {
 protected:
  static std::vector<std::string> including(const std::string& name) {
    write("pack-2/units.toml", "[unit.outsider]");
    write("pack/rules/units.toml", "[unit.insider]");
    write("pack/main.toml",
          "include = ['" + name + "']\nspawn = [{ unit = 'dummy', team = 1, at = [0, 0] }]\n[unit.dummy]");
    sim::Diagnostics diagnostics;
    load_scenario("pack/main.toml", sim::Registry(), diagnostics, {}, fs::canonical("pack"));
    return lines_of(diagnostics);
  }
};

TEST_F(Root, AnIncludeMayGoAnywhereInsideIt) {
  for (const char* name : {"rules", "rules/", "./rules/../rules/units.toml"}) {
    EXPECT_THAT(including(name), IsEmpty()) << name;
  }
}

TEST_F(Root, AnIncludeThatLeavesItIsRefusedAlikeWhetherItsFileExistsOrNot) {
  for (const std::string& name :
       std::vector<std::string>{"..", "../pack-2", "../pack-2/units.toml", "../pack-2/unit.toml",
                                "..\\pack-2", "rules/../../pack-2", "absent/../../pack-2", "../pack/rules",
                                fs::absolute("pack-2/units.toml").string()}) {
    EXPECT_THAT(including(name),
                ElementsAre(AllOf(StartsWith("pack/main.toml:1: error:"), HasSubstr("outside the pack"))));
  }
}

TEST_F(Root, ALinkCannotLeadOutOfIt) {
  fs::create_directories("pack/rules");
  fs::create_directory_symlink("../../pack-2", "pack/rules/door");
  for (const char* name : {"rules", "rules/door", "rules/door/units.toml"}) {
    EXPECT_THAT(including(name), ElementsAre(HasSubstr("outside the pack"))) << name;
  }
}

}  // namespace
}  // namespace phalanx::content
