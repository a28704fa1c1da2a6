#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <filesystem>
#include <sstream>

#include "phalanx/content/survey.hpp"
#include "phalanx/tools/command_line.hpp"
#include "recorded.hpp"

namespace phalanx::proto {
namespace {

using ::testing::HasSubstr;

struct Ran {
  int exit = 0;
  std::string out;
  std::string err;

  [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(out); }
};

Ran run_phalanx(const std::vector<std::string>& arguments) {
  std::vector<const char*> argv{"phalanx"};
  for (const std::string& argument : arguments) argv.push_back(argument.c_str());
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const int exit = tools::run_command_line(static_cast<int>(argv.size()), argv.data(), built_ins());
  return {exit, testing::internal::GetCapturedStdout(), testing::internal::GetCapturedStderr()};
}

class RecordingFile : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(file); }

  void write(std::string_view bytes) const { must(FileSink::create(file, IfExists::replace)->append(bytes)); }

  [[nodiscard]] Ran verify_bytes(std::string_view bytes) const {
    write(bytes);
    return run_phalanx({"replay", "verify", file, "--json"});
  }

  std::string file = testing::TempDir() + "phalanx-" + std::to_string(getpid()) + ".phx";
};

TEST_F(RecordingFile, IsNotOverwrittenUnlessThatIsAskedFor) {
  write("first");
  EXPECT_THAT(FileSink::create(file, IfExists::refuse).error().message, HasSubstr("exists"));
  EXPECT_EQ(*FileSource::open(file)->read(1, 4), "irst");
}

TEST_F(RecordingFile, VerifiesToTheHashOfItsRunWhateverTheSeedAndLength) {
  const Ran run =
      run_phalanx({"run", brawl_file, "--seed", "77", "--ticks", "20", "--record", file, "--json"});
  const Ran verify = run_phalanx({"replay", "verify", file, "--json"});
  EXPECT_EQ(verify.exit, 0) << verify.err;
  EXPECT_EQ(verify.json()["ticks"], 20);
  EXPECT_EQ(verify.json()["hash"], run.json()["hash"]);
  EXPECT_EQ(verify.json()["complete"], true);
  EXPECT_THAT(run_phalanx({"replay", "verify", file}).out, HasSubstr("Verified to tick 20."));
}

TEST_F(RecordingFile, ShowsEachTickAsItsTraceLine) {
  std::istringstream trace(run_phalanx({"run", brawl_file, "--record", file, "--trace"}).out);
  int tick = 0;
  for (std::string line; std::getline(trace, line); ++tick)
    EXPECT_EQ(run_phalanx({"replay", "show", file, "--tick", std::to_string(tick)}).out, line + "\n");
  ASSERT_GT(tick, 20);
  const Ran past = run_phalanx({"replay", "show", file, "--tick", std::to_string(tick)});
  EXPECT_EQ(past.exit, 2);
  EXPECT_EQ(past.out, "");
  EXPECT_THAT(past.err, HasSubstr("ends at tick " + std::to_string(tick - 1)));
}

TEST_F(RecordingFile, HasAnExitCodeAndANameForEachFault) {
  const std::string bytes = record_brawl().bytes;
  std::string flipped = bytes;
  flipped[bytes.size() / 2] ^= 1;
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {bytes.substr(0, bytes.size() - 200), 0, "cut"},
      {flipped, 1, "damaged"},
      {with_tick(bytes, 2, [](auto& tick) { tick.set_hash(0); }), 1, "wrong_hash"},
      {"", 2, "cut"},
      {"ticks = 1", 2, "not_a_recording"},
      {with_header(bytes, [](auto& header) { header.set_revision(0); }), 3, "other_revision"},
      {with_header(bytes, [](auto& header) { header.add_needs("command taunt"); }), 3, "missing_components"},
  };
  for (const auto& [content, exit, fault] : cases) {
    const Ran ran = verify_bytes(content);
    EXPECT_EQ(ran.exit, exit) << fault;
    EXPECT_EQ(ran.json()["fault"], fault);
    EXPECT_EQ(ran.err.empty(), exit == 0) << fault;
  }
  EXPECT_EQ(verify_bytes(std::get<0>(cases[0])).json()["complete"], false);
}

TEST_F(RecordingFile, OfAnotherRevisionStillShowsExplainsAndExportsAlike) {
  const std::string bytes = record_brawl().bytes;
  const std::vector<std::vector<std::string>> commands{{"replay", "show", file, "--tick", "12"},
                                                       {"replay", "explain", file, "--unit", "3"},
                                                       {"replay", "explain", file, "--effect", "1"},
                                                       {"replay", "events", file}};
  for (const std::vector<std::string>& command : commands) {
    write(bytes);
    const Ran ours = run_phalanx(command);
    // Its rules are none that this build can read, either.
    write(with_header(bytes, [](auto& header) {
      header.set_revision(99);
      sim::Node rules = *sim::decode(header.rules());
      rules.set("future", sim::Node::make_flag(true));
      header.set_rules(sim::encode(rules));
      header.set_rules_hash(sim::hash_bytes(header.rules()));
    }));
    const Ran theirs = run_phalanx(command);
    EXPECT_EQ(theirs.exit, 0) << theirs.err;
    EXPECT_EQ(theirs.out, ours.out);
  }
  EXPECT_THAT(run_phalanx({"replay", "info", file}).out, HasSubstr("revision 99"));
}

TEST_F(RecordingFile, CutAnywhereGivesInfoAsFarAsItVerifies) {
  const std::string bytes = record_brawl().bytes;
  for (const Chunk& chunk : chunks_of(bytes)) {
    for (const std::uint64_t size : {chunk.offset + 1, chunk.end() - 1, chunk.end()}) {
      const Ran verify = verify_bytes(bytes.substr(0, size));
      const Ran info = run_phalanx({"replay", "info", file, "--json"});
      ASSERT_EQ(info.exit, verify.exit) << size << info.err;
      if (info.exit != 0) continue;
      for (const char* key : {"ticks", "hash", "complete"})
        EXPECT_EQ(info.json()[key], verify.json()[key]) << size;
    }
  }
}

TEST_F(RecordingFile, WithAFlippedByteIsNeitherExplainedNorCompared) {
  std::string bytes = record_brawl().bytes;
  bytes[bytes.size() * 3 / 4] ^= 1;
  write(bytes);
  for (const Ran& ran : {run_phalanx({"replay", "explain", file, "--unit", "1"}),
                         run_phalanx({"replay", "diff", file, file})}) {
    EXPECT_EQ(ran.exit, 1);
    EXPECT_EQ(ran.out, "");
    EXPECT_THAT(ran.err, HasSubstr("damaged"));
  }
}

TEST_F(RecordingFile, OfEveryShippedScenarioSeeksToWhatItPlaysTo) {
  sim::Diagnostics diagnostics;
  const std::filesystem::path packs = PHALANX_SOURCE_DIR "/content/packs";
  for (const std::filesystem::path& scenario : content::survey({&packs, 1}, diagnostics).scenarios) {
    ASSERT_EQ(run_phalanx({"run", scenario, "--record", file}).exit, 0);
    FileSource source = *FileSource::open(file);
    Playback playing(source);
    while (playing.step()) {
      const int tick = playing.tick().count;
      if (tick % 97 != 0 && (tick + 1) % 300 > 2) continue;
      Playback seeking(source);
      ASSERT_TRUE(seeking.seek({tick}));
      EXPECT_TRUE(seeking.state() == playing.state() &&
                  std::ranges::equal(seeking.events(), playing.events()))
          << scenario << ", tick " << tick;
    }
    EXPECT_EQ(name_of(playing.fault()), "none");
  }
}

TEST_F(RecordingFile, WithOnlyNotesSaysThatItHasNoTickYet) {
  MemorySink sink;
  must(Recorder::open(sink)->note("deploying"));
  write(sink.bytes());
  for (const Ran& ran :
       {run_phalanx({"replay", "verify", file}), run_phalanx({"replay", "show", file, "--tick", "0"})}) {
    EXPECT_EQ(ran.exit, 2);
    EXPECT_THAT(ran.err, HasSubstr("has no tick yet"));
  }
}

TEST_F(RecordingFile, ThatIsMissingOrAFolderIsBadInput) {
  EXPECT_EQ(run_phalanx({"replay", "verify", file}).exit, 2);
  EXPECT_EQ(run_phalanx({"replay", "show", testing::TempDir(), "--tick", "0"}).exit, 2);
}

TEST_F(RecordingFile, CannotSendControlCharactersToATerminal) {
  const Recorded recorded = record_brawl();
  write(with_chunk<v1::EndingChunk>(recorded.bytes, ChunkKind::ending, recorded.last_tick(),
                                    [](auto& ending, int) { ending.set_reason("\x1b[2J"); }));
  EXPECT_THAT(run_phalanx({"replay", "verify", file}).out, HasSubstr("\\x1b[2J"));
}

}  // namespace
}  // namespace phalanx::proto
