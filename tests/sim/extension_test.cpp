#include <gmock/gmock.h>

#include "phalanx/sim/game_command.hpp"
#include "phalanx/sim/work_function.hpp"
#include "sim/play.hpp"

namespace phalanx::sim::testing {
namespace {

/// Holds an offset for each ally and each tagged zone that was near on its last pulse.
class Huddle final : public Component {
 public:
  explicit Huddle(ComponentSetup& setup)
      : reach_(setup.required("reach").size()),
        cover_(setup.tag("cover")),
        near_(setup.slot<std::int32_t>()) {
    setup.pulse({Duration::ticks(1)});
    setup.hook(Hook::shape);
  }

  void pulse(Instance& instance, std::int32_t /*number*/) const override {
    const Point here = instance.holder().position();
    auto near = static_cast<std::int32_t>(instance.units_near(here, reach_, Side::allies).size());
    for (const ZoneDef* zone : instance.zones_near(here, reach_))
      near += (zone->tags & cover_).any() ? 10 : 0;
    instance.set(near_, near);
  }

  void shape(const Instance& instance, Shape& shape) const override {
    shape.add(AttributeId::armor, Fixed::whole(instance.get(near_)));
  }

 private:
  Fixed reach_;
  Tags cover_;
  Slot<std::int32_t> near_;
};

/// Takes its parameter from `power` on a step in which the holder's command was refused.
class Shame final : public WorkFunction {
 public:
  Shame(ComponentSetup& setup, const WorkRow& row) : WorkFunction(setup, row) { setup.keep_last_commands(); }

  void work(Instance& instance) const override {
    const std::optional<LastCommand> last = instance.holder().last_command();
    if (last && last->tick == instance.tick() && last->verdict != Verdict::done) {
      instance.add(instance.holder().id(), AttributeId::power, -row().parameters.at(0));
    }
  }
};

/// Turns mana into as much hp. It pays before it checks, which the engine must take back.
class Meditate final : public GameCommand {
 public:
  explicit Meditate(Vocabulary& /*vocabulary*/) {}

  Verdict run(Actor& actor, const Command& command) const override {
    actor.pay(AttributeId::mana, command.arguments.at(0));
    actor.heal(actor.holder().id(), command.arguments.at(0));
    return actor.left(AttributeId::mana) >= Fixed{} ? Verdict::done : Verdict::not_enough_mana;
  }
};

Registry game_registry() {
  Registry registry;
  registry.add_component<Huddle>("huddle")
      .add_work_function<Shame>(7, "shame")
      .add_command<Meditate>("meditate");
  return registry;
}

const std::string game = R"(
spawn = [
  { unit = "a", team = 1, at = [0, 0], hp = 50, max_mana = 10, passives = ["huddle", "shame"] },
  { unit = "a", team = 1, at = [2, 0], count = 3, columns = 3, spacing = [2, 0] },
  { unit = "a", team = 2, at = [0, 2] },
]
zone = [{ tags = ["cover"], at = [-5, 0], radius = 1 }, { tags = ["cover"], at = [-6, 0], radius = 1 }]
[rules]
commands = ["meditate"]
[unit.a]
[effect.huddle]
components = [{ kind = "huddle", reach = 4 }]
[effect.shame]
components = [{ kind = "work", function = 7, repeat = true, parameters = [3] }]
)";

Command meditate(std::int32_t mana) {
  return {
      .kind = CommandKind::custom, .sender = Team{1}, .unit = UnitId{1}, .arguments = {Fixed::whole(mana)}};
}

TEST(GameComponent, ReadsWhatIsNearAndHoldsAnOffsetFromItsOwnState) {
  Play play(game, game_registry());
  play.to(1);
  EXPECT_EQ(play.value(1, "armor"), "12");
  EXPECT_EQ(play.battle.state().column("effects", "state.0")[0], 12);
}

TEST(GameComponent, HasItsKeysCheckedLikeAnyOther) {
  std::string misspelt = game;
  misspelt.replace(misspelt.find("reach"), 5, "raech");
  EXPECT_THAT(complaints_about(misspelt, game_registry()),
              ::testing::HasSubstr(
                  "unknown key 'raech' in component 'huddle' of effect 'huddle'; did you mean 'reach'?"));
}

TEST(GameCommand, RunsOrIsTakenBackWholeAndAWorkFunctionSeesWhich) {
  Play play(game, game_registry());
  EXPECT_EQ(play.battle.step(std::vector{meditate(6), meditate(6), meditate(4)}).verdicts,
            (std::vector{Verdict::done, Verdict::not_enough_mana, Verdict::done}));
  EXPECT_EQ(play.value(1, "hp"), "60");
  EXPECT_EQ(play.value(1, "power"), "0");
  EXPECT_EQ(play.send(meditate(1)), Verdict::not_enough_mana);
  play.to(5);
  EXPECT_EQ(play.value(1, "hp"), "60");
  EXPECT_EQ(play.value(1, "power"), "-3");
}

TEST(GameRules, NameWhatTheyNeedAndDoNotLoadWithoutIt) {
  const std::shared_ptr<const Rules> rules = scenario_from(game, game_registry()).rules;
  EXPECT_THAT(rules->needs,
              ::testing::ElementsAre("command meditate", "component huddle", "work function shame"));
  EXPECT_EQ(Registry().lacks(rules->needs), rules->needs);
  EXPECT_THAT(game_registry().lacks(rules->needs), ::testing::IsEmpty());
  EXPECT_THAT(decode_rules(rules->encoded, Registry()).error().message,
              ::testing::HasSubstr("unknown component 'huddle'"));
  EXPECT_EQ((*decode_rules(rules->encoded, game_registry()))->hash, rules->hash);
}

}  // namespace
}  // namespace phalanx::sim::testing
