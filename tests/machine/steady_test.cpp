#include <gtest/gtest.h>

#include <cstdlib>

#include "phalanx/machine/executor.hpp"
#include "sim/play.hpp"

namespace {
thread_local std::size_t allocations = 0;
}  // namespace

void* operator new(std::size_t bytes) {
  ++allocations;
  return std::malloc(bytes);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }

namespace phalanx::machine {
namespace {

/// Of the ticks after `warm_up`, how many took memory from the heap.
int ticks_that_allocate(sim::testing::Play& play, std::int32_t warm_up) {
  const auto executor = make_executor(1);
  play.battle.use_executor(*executor);
  int ticks = 0;
  while (!play.battle.is_over()) {
    const std::size_t before = allocations;
    play.battle.step();
    (void)play.battle.hash();
    ticks += play.battle.tick().count > warm_up && allocations != before ? 1 : 0;
  }
  play.battle.use_executor(sim::serial_executor);
  return ticks;
}

TEST(SteadyTick, TheFirstTickAllocates) {
  sim::testing::Play play(R"(include = [")" PHALANX_SOURCE_DIR R"(/tests/bench/skirmish.toml"])");
  EXPECT_GT(ticks_that_allocate(play, 0), 0);
}

TEST(SteadyTick, AFightWithAurasCastsAndDebuffsTakesNothingFromTheHeap) {
  sim::testing::Play play(R"(
include = [")" PHALANX_SOURCE_DIR R"(/tests/bench/shapes/rules.toml"]
ticks = 1500
spawn = [
  { unit = "archer", team = 1, at = [0, 0], count = 60, columns = 3, max_hp = 90000 },
  { unit = "mage", team = 1, at = [-3, 0], count = 6, max_hp = 90000 },
  { unit = "bearer", team = 2, at = [6, 0], count = 60, columns = 3, max_hp = 90000 },
]
[unit.mage]
abilities = ["curse"]
mana_regen = 1
max_mana = 100
[ability.curse]
target = "nearest_enemy"
cooldown = "1s"
effects = ["curse"]
[effect.curse]
duration = "2s"
stacking = "stack"
max_stacks = 3
components = [
  { kind = "trigger", on = "damage_taken", if = "chance(0.5) and stacks > 0", do = [{ heal = 1, to = "source" }] },
  { kind = "periodic_damage", every = "1s", per_second = 1, type = "magic" },
])");
  EXPECT_EQ(ticks_that_allocate(play, 900), 0);
  EXPECT_EQ(play.battle.tick().count, 1500);
}

}  // namespace
}  // namespace phalanx::machine
