#include <thread>

#include "server/admin_fixture.hpp"

namespace phalanx::server {
namespace {

class Uploading : public AdminTest {
 protected:
  /// The duel, with more files or other ones.
  [[nodiscard]] Reply upload(const std::string& name,
                             const std::map<std::string, std::string>& changes = {}) const {
    json files{{"duel.toml", duel_scenario}, {"rules/units.toml", duel_rules}};
    for (const auto& [path, text] : changes) files[path] = text;
    return call("PUT", "/v1/packs/" + name, json{{"files", files}}.dump());
  }

  [[nodiscard]] std::string rules_hash_of_new(const std::string& id) const {
    return create(id).body().at("rules_hash").get<std::string>();
  }

  static std::ptrdiff_t versions_on_disk() {
    return std::distance(std::filesystem::directory_iterator("uploads/.versions"), {});
  }
};

TEST_F(Uploading, PacksAreListedWithTheirScenarios) {
  EXPECT_EQ(upload("arena", {{"extra.toml", "[effect.idle]"}}).status, 200);
  EXPECT_EQ(call("GET", "/v1/packs").body(), json::parse(R"({"scenarios": ["named"], "packs": [
      {"name": "arena", "uploaded": true, "scenarios": ["duel"]},
      {"name": "guild", "uploaded": false, "scenarios": ["duel"]}]})"));
}

TEST_F(Uploading, NewMatchesGetTheNewRulesAlsoAfterARestartAndOldOnesKeepTheirs) {
  const std::string shipped = rules_hash_of_new("m1");
  const Reply reply = upload("guild", {{"rules/more.toml", "\n[effect.idle]"}});
  EXPECT_THAT(reply.body().at("warnings").dump(),
              HasSubstr("\"rules/more.toml:2: warning: effect 'idle' is never used"));
  const std::string second = rules_hash_of_new("m2");
  EXPECT_NE(second, shipped);
  EXPECT_EQ(rules_hash_of_new("m1"), shipped);
  restart();
  EXPECT_EQ(rules_hash_of_new("m3"), second);
  EXPECT_EQ(upload("guild").status, 200);
  EXPECT_EQ(rules_hash_of_new("m4"), shipped) << "no file of the last upload is left";
  EXPECT_EQ(versions_on_disk(), 1);
}

TEST_F(Uploading, ABrokenPackIsRefusedByFileAndLineAndTheOldOneStays) {
  ASSERT_EQ(upload("guild", {{"rules/more.toml", "[effect.idle]"}}).status, 200);
  const std::string before = rules_hash_of_new("m1");
  EXPECT_THAT(
      upload("guild", {{"rules/more.toml", "[unit.mage]\natack = 1"}, {"tests/t.toml", "ticks ="}}).error(),
      AllOf(StartsWith("422 invalid_pack"), HasSubstr("rules/more.toml:2: error: unknown key 'atack'"),
            HasSubstr("tests/t.toml:1: error:"), Not(HasSubstr(".versions"))));
  EXPECT_THAT(upload("guild", {{"duel.toml", ""}}).error(), HasSubstr("needs a scenario"));
  restart();
  EXPECT_EQ(rules_hash_of_new("m2"), before);
  EXPECT_EQ(versions_on_disk(), 1);
}

TEST_F(Uploading, NoNameOrPathReachesOutsideThePack) {
  for (const std::string& path : std::vector<std::string>{
           "../x.toml", "../../../x.toml", "rules/../../x.toml", std::filesystem::absolute("x.toml").string(),
           "..\\x.toml", "a//x.toml", "./x.toml", "", "x.sh", "a\n.toml", std::string("x\0.toml", 7),
           "duel.toml/x.toml", std::string(196, 'x') + ".toml", "a/a/a/a/a/a/a/a/x.toml"}) {
    EXPECT_THAT(upload("arena", {{path, ""}}).error(), StartsWith("400 invalid_request: files: ")) << path;
  }
  for (const char* name : {"..", ".versions", "..%2Farena", "a%5Cb"})
    EXPECT_GE(upload(name).status, 400) << name;
  EXPECT_FALSE(std::filesystem::exists("uploads"));
}

TEST_F(Uploading, NoIncludeReachesOutsideThePack) {
  for (const std::string& path : std::vector<std::string>{"../../../../named.toml", "../..",
                                                          std::filesystem::absolute("named.toml").string()}) {
    EXPECT_THAT(upload("arena", {{"rules/more.toml", "include = ['" + path + "']"}}).error(),
                AllOf(HasSubstr("rules/more.toml:1: error:"), HasSubstr("outside the pack")));
  }
  EXPECT_THAT(create("m1", R"({"scenario": "arena/duel"})").error(), StartsWith("404"));
}

TEST_F(Uploading, AMatchCreatedDuringUploadsHasOneWholeVersion) {
  const std::map<std::string, std::string> more{{"rules/a.toml", "[effect.a]"},
                                                {"rules/z.toml", "[effect.z]"}};
  std::set<std::string> whole{rules_hash_of_new("first")};
  ASSERT_EQ(upload("guild", more).status, 200);
  whole.insert(rules_hash_of_new("second"));
  const std::jthread uploader([&] {
    for (int n = 0; n < 10; ++n)
      EXPECT_EQ((n % 2 == 0 ? upload("guild") : upload("guild", more)).status, 200);
  });
  for (int n = 0; n < 100; ++n) EXPECT_TRUE(whole.contains(rules_hash_of_new("m" + std::to_string(n))));
}

TEST_F(Uploading, AnotherServerOnTheSameFolderSeesIt) {
  const std::string before = rules_hash_of_new("m1");
  std::unique_ptr<AdminServer> other = std::exchange(admin, *open(options));
  ASSERT_EQ(upload("guild", {{"rules/more.toml", "[effect.idle]"}}).status, 200);
  std::swap(admin, other);
  EXPECT_NE(rules_hash_of_new("m2"), before);
}

TEST_F(Uploading, AFolderThatCannotBeWrittenIsToldAndLogged) {
  write("uploads", "a file");
  EXPECT_THAT(upload("arena").error(), StartsWith("503 disk_trouble: cannot store the pack"));
  EXPECT_THAT(host.logged, HasSubstr("cannot store the pack"));
}

}  // namespace
}  // namespace phalanx::server
