#include "store/results.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <csignal>
#include <set>
#include <thread>

#include "content/scratch.hpp"
#include "disk/disk.hpp"

namespace phalanx::server {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class StoredResults : public phalanx::testing::InScratchFolder {
 protected:
  /// Pages from the cursor to the end, and leaves it there.
  std::vector<std::string> ids_after(std::string& cursor) const {
    std::vector<std::string> ids;
    for (bool has_more = true; has_more;) {
      const Results::Page page = (*results.page(cursor, 2)).value_or(Results::Page{});
      for (const MatchResult& result : page.results) ids.push_back(result.id);
      cursor = page.cursor;
      has_more = page.has_more;
    }
    return ids;
  }

  [[nodiscard]] std::vector<std::string> all_ids() const {
    std::string cursor;
    return ids_after(cursor);
  }

  void put(const std::string& id, std::uint64_t hash = 0) const {
    ASSERT_TRUE(results.put({.id = id, .hash = hash}));
  }

  /// Stores the results "<prefix>0" and so on in a process of its own.
  [[nodiscard]] pid_t start_writer(const std::string& prefix, int count) const {
    const pid_t child = ::fork();
    if (child != 0) return child;
    for (int n = 0; n < count; ++n) {
      if (!results.put({.id = prefix + std::to_string(n)})) ::_exit(1);
    }
    ::_exit(0);
  }

  Disk disk;
  Results results{disk, "."};
};

TEST_F(StoredResults, TheHashesOfTheViewsAreKept) {
  const MatchResult result{.id = "m1", .view_hashes = {{sim::Team{1}, ~std::uint64_t{0}}, {sim::Team{3}, 7}}};
  ASSERT_TRUE(results.put(result));
  EXPECT_EQ((*results.get("m1")).value_or(MatchResult{}).view_hashes, result.view_hashes);
}

TEST_F(StoredResults, EveryFieldComesBackAfterARestart) {
  const std::string id(64, 'm');
  const UnitResult unit{sim::UnitId{3},
                        "a \"name\"\n",
                        "archer",
                        sim::Team{2},
                        true,
                        sim::Fixed::highest(),
                        {sim::Fixed::lowest(), {-1}},
                        sim::Fixed::highest(),
                        999'999'999'999'999 - sim::Fixed::max_raw};
  Disk syncing({.fsync = true});
  ASSERT_TRUE(Results(syncing, ".")
                  .put({id,
                        ~std::uint64_t{0},
                        EndReason::surrender,
                        "why",
                        sim::Team{2},
                        {90},
                        ~std::uint64_t{1},
                        5,
                        {},
                        {unit}}));
  const MatchResult read = (*results.get(id)).value_or(MatchResult{});
  EXPECT_EQ(std::tie(read.id, read.fingerprint, read.reason, read.message, read.winner, read.last_tick.count,
                     read.hash, read.rules_hash, read.outcome.winner),
            std::tuple(id, ~std::uint64_t{0}, EndReason::surrender, "why", sim::Team{2}, 90,
                       ~std::uint64_t{1}, 5U, sim::Team::none));
  const auto fields = [](const UnitResult& of) {
    return std::tie(of.id, of.reference, of.type, of.team, of.alive, of.hp, of.at, of.dealt, of.excess_dealt);
  };
  ASSERT_EQ(read.units.size(), 1U);
  EXPECT_EQ(fields(read.units[0]), fields(unit));
  EXPECT_THAT(all_ids(), ElementsAre(id));
}

TEST_F(StoredResults, ACursorAtTheEndFindsWhatIsStoredLater) {
  std::string cursor;
  EXPECT_THAT(ids_after(cursor), ElementsAre());
  for (const char* id : {"c", "a", "b"}) put(id);
  EXPECT_THAT(ids_after(cursor), ElementsAre("c", "a", "b"));
  EXPECT_THAT(ids_after(cursor), ElementsAre());
  put("d");
  EXPECT_THAT(ids_after(cursor), ElementsAre("d"));
  for (const char* foreign : {"4", "x", "7000000000000005", "ffffffffffffffff"})
    EXPECT_FALSE(*results.page(foreign, 1)) << foreign;
}

TEST_F(StoredResults, TheSameResultIsListedOnceAndAnotherReplacesIt) {
  put("a");
  put("b");
  put("a");
  EXPECT_THAT(all_ids(), ElementsAre("a", "b"));
  put("a", 7);
  EXPECT_THAT(all_ids(), ElementsAre("b", "a"));
}

TEST_F(StoredResults, WhatACrashLeavesAtAnyStepIsMendedByStoringAgain) {
  put("a");
  std::filesystem::remove("a.result.jsonl");
  write("results.order", read("results.order") + "a torn slo");
  put("b");
  write("b.result.jsonl", "");
  EXPECT_THAT(results.get("b").error().message, HasSubstr("damaged"));
  put("c");
  EXPECT_THAT(all_ids(), ElementsAre("c"));
  put("a");
  put("b");
  EXPECT_THAT(all_ids(), ElementsAre("c", "a", "b"));
  write("results.order", "");
  put("c");
  EXPECT_THAT(all_ids(), ElementsAre("c", "a", "b"));
}

TEST_F(StoredResults, AReaderBesideWritersThatAreKilledSeesEachResultOnce) {
  constexpr int count = 150;
  std::string cursor;
  std::multiset<std::string> seen;
  const auto read_on = [&] {
    for (const std::string& id : ids_after(cursor)) seen.insert(id);
  };
  for (int round = 1; round <= 10; ++round) {
    const std::array writers{start_writer("a", count), start_writer("b", count)};
    std::this_thread::sleep_for(std::chrono::microseconds(700 * round));
    read_on();
    for (const pid_t writer : writers) {
      ASSERT_GT(writer, 0);
      if (round < 10) ::kill(writer, SIGKILL);
      ::waitpid(writer, nullptr, 0);
    }
  }
  read_on();
  EXPECT_EQ(seen.size(), 2U * count);
  EXPECT_EQ(std::set(seen.begin(), seen.end()).size(), 2U * count);
}

TEST_F(StoredResults, ASummaryOfAnyLengthIsPaged) {
  ASSERT_TRUE(results.put({.id = "a", .message = std::string(10'000, 'x')}));
  EXPECT_THAT(all_ids(), ElementsAre("a"));
}

TEST_F(StoredResults, AnIdCannotNameAPathAndAMissingFolderIsAnError) {
  put("a");
  std::filesystem::create_directory("inner");
  EXPECT_FALSE(*Results(disk, "inner").get("../a"));
  EXPECT_FALSE(Results(disk, "inner").put({.id = "../b"}));
  EXPECT_THAT(Results(disk, "absent").put({.id = "a"}).error().message, HasSubstr("No such file"));
}

TEST_F(StoredResults, AResultFromTheFirstReleaseOpens) {
  write(
      "old.result.jsonl",
      R"({"id":"old","reason":"finished","message":"","winner":1,"ending":"victory","ticks":90,)"
      R"("hash":"00000000000000ab","rules_hash":"0000000000000001","fingerprint":5,"slot":0,"units":1})"
      "\n"
      R"({"id":1,"reference":"","type":"titan","team":1,"alive":true,"hp":9,"x":0,"y":0,"dealt":2147483.647})"
      "\n");
  const MatchResult read = (*results.get("old")).value_or(MatchResult{});
  ASSERT_EQ(read.units.size(), 1U);
  EXPECT_EQ(read.units[0].total_dealt(), 2'147'483'647);
}

}  // namespace
}  // namespace phalanx::server
