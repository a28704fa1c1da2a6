#include "local/player.hpp"
#include "phalanx/proto/recorder.hpp"
#include "tools/program.hpp"

namespace phalanx::tools {
namespace {

using testing::LocalMatch;
using testing::LocalPlayer;

constexpr std::string_view skirmish = R"(
seed = 5
ticks = 40
player_commands = ["stop"]
spawn = [{ unit = "guard", team = 1, at = [-8, 0], count = 2, spacing = [0, 2] }, { unit = "guard", team = 2, at = [8, 0] }]
command = [{ tick = 3, unit = 1, apply = "curse" }]
[deployment]
time = "1s"
zones = [{ team = 1, from = [-10, -5], to = [-5, 5] }, { team = 2, from = [5, -5], to = [10, 5] }]
[unit.guard]
max_hp = 50
move_speed = 1
[effect.curse]
)";

class LocalProof : public WithProgram {
 protected:
  void SetUp() override {
    WithProgram::SetUp();
    write("true.toml", skirmish);
    ASSERT_EQ(phalanx("compile true.toml").exit, 0);
  }

  /// The player puts unit 1 at this x, and later sends one command.
  static void play(const LocalMatch::Opened& opened, std::int32_t x = -6,
                   sim::CommandKind kind = sim::CommandKind::stop) {
    LocalPlayer player(opened);
    const sim::Point at{sim::Fixed::thousandths(std::int64_t{x} * 1000), {}};
    ASSERT_TRUE(player.game.session().place(std::array{client::PlacedUnit{sim::UnitId{1}, at}}));
    player.frames(35);
    ASSERT_TRUE(player.game.session().send({.kind = kind, .unit = sim::UnitId{1}}));
    LocalPlayer loaded(LocalMatch::load(player.save(), {}));
    loaded.play_out();
    write("played.phx", loaded.save());
  }

  static LocalMatch::Opened altered(const std::string& from, const std::string& to) {
    std::string text(skirmish);
    write("altered.toml", text.replace(text.find(from), from.size(), to));
    const Finished compiling = phalanx("compile altered.toml");
    EXPECT_EQ(compiling.exit, 0) << compiling.err;
    return LocalMatch::start(read("altered.phxs"), {});
  }

  /// A recording that is true to the simulation, with any command on tick 1 and any ending.
  static void forge(const std::vector<sim::Command>& commands, sim::Outcome outcome,
                    std::string_view reason) {
    write("plain.phxs", testing::compiled("quiet"));
    const content::Scenario scenario =
        server::local_spec(*server::decode_compiled(read("plain.phxs"), {}), sim::SeatId{1})->scenario;
    sim::Battle battle(scenario.rules, scenario.setup);
    battle.report_events(true);
    proto::MemorySink sink;
    auto recorder = proto::Recorder::start(
        sink, proto::describe_battle("local", battle, scenario.setup_document, scenario.setup), battle);
    ASSERT_TRUE(recorder->record(battle, commands, battle.step(commands)));
    ASSERT_TRUE(recorder->finish(outcome, reason));
    write("played.phx", sink.bytes());
  }

  static Finished verify(const std::string& flags = "--scenario true.phxs") {
    return phalanx("replay verify played.phx --json " + flags);
  }

  static void expect_refusal(const std::string& cause, const std::string& flags = "--scenario true.phxs") {
    EXPECT_EQ(verify("").exit, 0) << cause;
    const Finished found = verify(flags);
    EXPECT_EQ(found.exit, 1) << cause;
    EXPECT_EQ(found.json()["fault"], "other_scenario");
    EXPECT_EQ(found.json()["winner"], nullptr);
    EXPECT_THAT(found.err, HasSubstr(cause));
  }
};

TEST_F(LocalProof, CompilingTwiceGivesTheSameBytesAndSaysWhoPlays) {
  EXPECT_THAT(phalanx("compile true.toml -o again.bytes").out,
              HasSubstr("The player takes one of seats 1 and 2."));
  EXPECT_EQ(read("again.bytes"), read("true.phxs"));
  EXPECT_EQ(phalanx("compile true.toml --computer 1 --json").json()["seats"], nlohmann::json::array({2}));
  EXPECT_EQ(phalanx("compile true.toml -o true.toml").exit, 2);
  EXPECT_EQ(read("true.toml"), skirmish);
  write("bad.toml", "ticks = 'many'");
  EXPECT_THAT(phalanx("compile bad.toml").err, HasSubstr("bad.toml:1"));
  EXPECT_FALSE(std::filesystem::exists("bad.phxs"));
}

TEST_F(LocalProof, AnHonestBattleWithAPlacementACommandAndALoadPasses) {
  play(LocalMatch::start(read("true.phxs"), {}));
  const Finished found = verify();
  EXPECT_EQ(found.exit, 0) << found.err;
  EXPECT_EQ(found.json()["ticks"], 40);
  EXPECT_EQ(found.json()["complete"], true);
  EXPECT_EQ(found.json()["seat"], 1);
  EXPECT_EQ(found.json()["team"], 1);
}

TEST_F(LocalProof, ASavePassesWithNoWinner) {
  LocalPlayer player(LocalMatch::start(read("true.phxs"), {}));
  player.frames(35);
  write("played.phx", player.save());
  const Finished found = verify();
  EXPECT_EQ(found.exit, 0) << found.err;
  EXPECT_EQ(found.json()["ticks"], player.tick());
  EXPECT_EQ(found.json()["complete"], false);
  EXPECT_EQ(found.json()["winner"], nullptr);
}

TEST_F(LocalProof, ASurrenderPasses) {
  LocalPlayer player(LocalMatch::start(read("true.phxs"), {.seat = sim::SeatId{2}}));
  player.frames(35);
  ASSERT_TRUE(player.game.session().send({.kind = sim::CommandKind::stop, .unit = sim::UnitId{3}}));
  ASSERT_TRUE(player.game.session().surrender());
  player.play_out();
  write("played.phx", player.save());
  EXPECT_THAT(phalanx("replay verify played.phx --scenario true.phxs").out,
              HasSubstr("Ending: surrender, for team 1. The player had seat 2, of team 2."));
}

TEST_F(LocalProof, ABattleOfAnAlteredScenarioIsRefused) {
  const std::vector<std::array<std::string, 3>> changes{
      {"max_hp = 50", "max_hp = 51", "its rules have the hash"},
      {"seed = 5", "seed = 6", "its seed is 6, and the scenario's 5"},
      {"seed = 5", "seed = 5\nteam_seeds = [1, 1]", "its teams have other seeds"},
      {"ticks = 40", "ticks = 39", "it may last 39 ticks, and the scenario 40"},
      {"count = 2", "count = 3", "it begins with other units"},
      {"from = [5, -5], to = [10, 5]", "from = [7, -5], to = [30, 5]", "it begins with other units"},
      {"tick = 3, unit = 1", "tick = 3, unit = 3", "tick 3 has other commands than the script's"},
      {"tick = 3", "tick = 2", "tick 2 has a command that is neither"}};
  for (const auto& [from, to, cause] : changes) {
    play(altered(from, to));
    expect_refusal(cause);
  }
}

TEST_F(LocalProof, APlacementOutsideTheTrueZoneIsRefused) {
  play(altered("to = [-5, 5]", "to = [0, 5]"), -1);
  expect_refusal("does not allow its placement number 1");
}

TEST_F(LocalProof, ACommandThatThePlayerMayNotSendIsRefused) {
  // With its own list for the computer, the set-up does not show what the player may send.
  const std::string allowed = R"(player_commands = ["stop"])";
  ASSERT_TRUE(altered(allowed, allowed + "\ncomputer_commands = []"));
  std::filesystem::rename("altered.phxs", "true.phxs");
  play(altered(allowed, "computer_commands = []"), -6, sim::CommandKind::move);
  expect_refusal("a kind of command that the player may not send");
}

TEST_F(LocalProof, TheSeedThatWasHandedOutMustBeNamed) {
  play(LocalMatch::start(read("true.phxs"), {}, 18'000'000'000'000'000'077U));
  EXPECT_EQ(verify("--scenario true.phxs --seed 18000000000000000077").exit, 0);
  expect_refusal("its seed is 18000000000000000077");
}

TEST_F(LocalProof, TheComputerMayNotPlayForThePlayer) {
  LocalPlayer watcher(LocalMatch::start(read("true.phxs"), {.spectate = true}));
  watcher.play_out();
  write("played.phx", watcher.save());
  expect_refusal("the computer played the player's seat");
  ASSERT_EQ(phalanx("compile true.toml --computer all").exit, 0);
  EXPECT_EQ(verify().exit, 0);
}

TEST_F(LocalProof, ForgedCommandsAndEndingsAreRefused) {
  const std::string flags = "--scenario plain.phxs";
  const sim::Outcome awarded{sim::Ending::running, sim::Team{1}};
  const auto from = [](std::int32_t team, sim::CommandKind kind) {
    return sim::Command{.kind = kind, .sender = sim::Team{team}, .unit = sim::UnitId{2}};
  };
  forge({}, awarded, "victory");
  expect_refusal("its ending, 'victory', is neither", flags);
  forge({from(2, sim::CommandKind::stop)}, {}, "surrender");
  expect_refusal("neither the script's nor the player's", flags);
  forge({from(1, sim::CommandKind::apply)}, {}, "surrender");
  expect_refusal("may not send", flags);
  forge(std::vector(65, from(1, sim::CommandKind::stop)), {}, "surrender");
  expect_refusal("more commands than a player can send", flags);
  forge({}, awarded, "surrender");
  EXPECT_EQ(verify(flags).json()["reason"], "surrender");
  EXPECT_EQ(verify(flags).json()["winner"], nullptr);
}

TEST_F(LocalProof, ARecordingWithTwoHumansAndAFileThatIsNotCompiledAreRefused) {
  ASSERT_EQ(phalanx("run true.toml --record played.phx").exit, 0);
  expect_refusal("it has 2 humans' seats");
  EXPECT_THAT(testing::error_of(LocalMatch::load(read("played.phx"), {})), HasSubstr("or a local battle"));
  const Finished found = verify("--scenario true.toml");
  EXPECT_EQ(found.exit, 2);
  EXPECT_THAT(found.err, HasSubstr("true.toml: this is not a compiled scenario"));
}

TEST_F(LocalProof, EveryRecordingOfTheFirstReleasePlays) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe, bugprone-command-processor): one thread unpacks a file of ours.
  ASSERT_EQ(std::system(("tar -xzf " + in_source("tests/released/format-1.tar.gz")).c_str()), 0);
  std::istringstream list(read("recordings.txt"));
  int played = 0;
  for (std::string file, revision, tick, hash, events; list >> file >> revision >> tick >> hash >> events;
       ++played) {
    const client::Ended end = LocalPlayer(LocalMatch::play(read(file), {})).play_out();
    EXPECT_EQ(std::to_string(end.tick.count), tick) << file;
    EXPECT_EQ(sim::hash_text(end.hash), hash) << file;
    EXPECT_TRUE(end.verified) << file;
  }
  EXPECT_EQ(played, 6);
}

}  // namespace
}  // namespace phalanx::tools
