#include "replay/narrator.hpp"

#include <gtest/gtest.h>

#include "trace.hpp"

namespace phalanx::tools {
namespace {

/// Puts events that are made by hand into words. The state is empty, so units go by their ids.
class Narrating : public ::testing::Test {
 protected:
  Narrating() { catalog.effects.add({"blur"}); }

  [[nodiscard]] std::string sentence(const sim::Event& event) const {
    return Narrator(catalog, state).event({&event, 1}, 0);
  }

  sim::Catalog catalog;
  sim::State state;
};

TEST_F(Narrating, AMissNamesBothUnitsAndTheEffectThatEvaded) {
  const sim::Event event{.kind = sim::EventKind::miss,
                         .cause = sim::Cause::attack,
                         .source = sim::UnitId{1},
                         .target = sim::UnitId{2},
                         .effect = sim::EffectId{0},
                         .effect_uid = sim::EffectUid{7}};
  EXPECT_EQ(sentence(event), "unit 2 evades the attack of unit 1, by blur @7");
  EXPECT_EQ(json_line(event_json(catalog, event)),
            R"({"kind":"miss","source":1,"target":2,"effect":"blur","effect_uid":7,"cause":"attack"})");
}

TEST_F(Narrating, ALimitNamesItsEffectIfItHasOne) {
  sim::Event event{
      .kind = sim::EventKind::limit, .target = sim::UnitId{2}, .subject = number(sim::Limit::amount)};
  EXPECT_EQ(sentence(event), "an amount for unit 2 is held at 2147483.647");
  event.subject = number(sim::Limit::stacks);
  event.effect = sim::EffectId{0};
  EXPECT_EQ(sentence(event), "unit 2 meets the limit on stacks, with blur");
}

TEST_F(Narrating, TheFlagsOfAnotherTableDoNotTakeTheNamesOfAnEffectsFlags) {
  const Narrator narrator(catalog, state);
  EXPECT_EQ(narrator.cell("effects", {"flags", sim::ColumnType::flags}, 3), "suppressed+passive");
  EXPECT_EQ(narrator.cell("teams", {"flags", sim::ColumnType::flags}, 3), "3");
}

}  // namespace
}  // namespace phalanx::tools
