#include <gtest/gtest.h>

#include "numbers/arithmetic.hpp"
#include "sim/play.hpp"
#include "sim/random_battle.hpp"

namespace phalanx::sim::testing {
namespace {

// A change to either hash means that older recordings no longer run the same: raise the revision with it.
static_assert(revision == 3);

TEST(Pinned, TheFieldBattleEndsOnItsHash) {
  Play play(R"(include = [")" PHALANX_SOURCE_DIR R"(/tests/bench/field-1k.toml"])");
  play.to(600);
  EXPECT_EQ(hash_text(play.battle.hash()), "48a48379bbaa83da");
}

std::string hash_of_random_battles(std::uint64_t first_seed) {
  std::uint64_t all = 0;
  for (std::uint64_t seed = first_seed; seed < first_seed + 24; ++seed) {
    const RandomBattle random(seed, RandomBattle::Armies::different);
    Play play(random.scenario(false));
    while (!play.battle.is_over()) {
      for (const Event& event : play.battle.step(random.commands(play.battle, false)).events) {
        all = mix(mix(all, index(event.kind)), magnitude(event.amount.raw));
      }
      all = mix(all, play.battle.hash());
    }
  }
  return hash_text(all);
}

TEST(Pinned, RandomBattlesPassThroughTheirHashesAndEvents) {
  EXPECT_EQ(hash_of_random_battles(1), "547fec88f037e88e");
}

TEST(Pinned, RandomBattlesOnMapsPassThroughTheirHashesAndEvents) {
  EXPECT_EQ(hash_of_random_battles(RandomBattle::on_a_map + 1), "f9f1fef82f20dedf");
}

}  // namespace
}  // namespace phalanx::sim::testing
