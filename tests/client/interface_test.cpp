#include <gmock/gmock.h>

#include <array>

#include "client/script.hpp"
#include "phalanx/client/timers.hpp"
#include "phalanx/phalanx.h"
#include "phalanx/proto/convert_options.hpp"
#include "support/fake_network.hpp"

namespace phalanx::testing {
namespace {

using sim::Duration;
using sim::UnitId;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr Duration in_turns(std::int32_t count) { return {Duration::Unit::turns, count}; }

v1::ServerMessage welcome_with_facts(const Script& script, const content::Scenario& scenario) {
  v1::ServerMessage message = script.welcome();
  *message.mutable_welcome()->mutable_facts() =
      proto::to_proto(sim::facts_of(*scenario.rules, scenario.player_commands));
  return message;
}

v1::ServerMessage options_message(const sim::UnitOptions& options) {
  v1::ServerMessage message;
  *message.mutable_options() = proto::to_proto(options);
  return message;
}

TEST(Interface, TheFactsOfEachPackComeThroughTheWelcomeWhole) {
  for (const char* path : {"content/packs/tactics/duel.toml", "content/packs/lanes/two-against-two.toml",
                           "content/packs/survival/island.toml", "tests/client/coven.toml"}) {
    const content::Scenario scenario = scenario_at(path);
    FakeNetwork network(scenario);
    EXPECT_TRUE(network.join().session->facts() == sim::facts_of(*scenario.rules, scenario.player_commands))
        << path;
  }
}

TEST(Interface, TimeLeftInTicksCountsDownForEffectsChannelsAndChargesAndAZonesEffectHasNoEnd) {
  const content::Scenario scenario = scenario_at("tests/client/coven.toml");
  const sim::Catalog& catalog = scenario.rules->catalog;
  const sim::Facts facts = sim::facts_of(*scenario.rules);
  client::Frame frame;
  frame.assign({35}, Script(scenario).state(35));
  std::map<std::string_view, std::optional<Duration>> left;
  for (const client::Effect& effect : frame.effects()) {
    left[catalog.effects.name(number(effect.effect))] = client::time_left(frame.state(), facts, effect);
    EXPECT_FALSE(client::time_left(frame.state(), {}, effect));
  }
  EXPECT_EQ(left["hexed"], Duration::ticks(5));
  EXPECT_EQ(left["charmed"], Duration::ticks(37));
  EXPECT_EQ(left["scorched"], Duration::permanent());
  EXPECT_EQ(client::cast_time_left(frame.state(), facts, UnitId{1}), Duration::ticks(25));
  EXPECT_FALSE(client::cast_time_left(frame.state(), facts, UnitId{3}));
  const sim::AbilityId blink{catalog.abilities.find("blink")};
  EXPECT_EQ(client::cooldown_left(frame.state(), facts, UnitId{1}, blink), Duration{});
  EXPECT_EQ(client::recharge_left(frame.state(), facts, UnitId{1}, blink), Duration::ticks(57));
  EXPECT_FALSE(client::turn_in(frame.state(), facts));

  ASSERT_EQ(frame.projectiles().size(), 1U);
  const client::Projectile lance = frame.projectiles().front();
  EXPECT_EQ(std::tuple(lance.launch_tick.count, lance.source, catalog.abilities.name(number(lance.ability))),
            std::tuple(28, UnitId{1}, "lance"));
  EXPECT_GT(lance.goal.value_or(lance.at).x, lance.at.x);
}

TEST(Interface, APlayerAsksCastsOnWhatIsListedAndReadsTheTurnsThatAreLeft) {
  using namespace std::chrono_literals;
  FakeNetwork network(served_scenario("reach"), {.wait_for_clients = 1, .turn_time = 1s});
  FakeClient& player = network.join({.team = sim::Team{1}});
  client::Session& session = *player.session;
  ASSERT_TRUE(session.ask_options(UnitId{1}));
  network.settle();
  const sim::ActionOptions curse = player.notices.all<client::UnitOptions>().at(0).abilities.at(0);
  ASSERT_TRUE(
      session.send({.kind = sim::CommandKind::cast, .unit = UnitId{1}, .target = curse.targets.at(0)}));
  network.tick(10);
  EXPECT_EQ(client::turn_in(session.state(), session.facts()),
            (client::Turn{sim::Team{1}, UnitId::none, {0}, 20}));
  EXPECT_EQ(client::cooldown_left(session.state(), session.facts(), UnitId{1}, curse.ability), in_turns(2));
  EXPECT_THAT(client::inventory_of(session.state(), UnitId{1}),
              ElementsAre(client::CarriedItem{sim::ItemId{0}, 2, 1}));

  network.tick(20);
  EXPECT_EQ(client::turn_in(session.state(), session.facts()),
            (client::Turn{sim::Team{2}, UnitId::none, {30}, 30}));
  EXPECT_EQ(client::cooldown_left(session.state(), session.facts(), UnitId{1}, curse.ability), in_turns(1));
  client::Frame frame;
  frame.assign({30}, session.state());
  EXPECT_EQ(client::time_left(frame.state(), session.facts(), frame.effects_of(UnitId{2}).front()),
            in_turns(3));
  EXPECT_FALSE(client::cooldown_left(frame.state(), session.facts(), UnitId{2}, curse.ability));
  EXPECT_THAT(frame.inventory_of(UnitId{2}), IsEmpty());
}

TEST(Interface, AServerWithNoFactsIsNeverAsked) {
  const Script script;
  Puppet puppet;
  puppet.accept({script.welcome(), script.snapshot(0)});
  EXPECT_THAT(puppet.session.ask_options(UnitId{1}).error().message, HasSubstr("too old"));
  EXPECT_THAT(puppet.said(v1::ClientMessage::kOptions), IsEmpty());
  EXPECT_TRUE(puppet.session.facts().takes(sim::CommandKind::move));
}

TEST(Interface, AnAnswerWaitsBehindTheTicksThatADesyncHoldsBackAndNamesNoUnknownAbility) {
  const Script script;
  Puppet puppet({.faults = {client::one_wrong_cell({1})}});
  const sim::UnitOptions sent{.tick = {2}, .verdict = sim::Verdict::done, .abilities = {{sim::AbilityId{7}}}};
  puppet.accept({welcome_with_facts(script, served_scenario("quiet")), script.snapshot(0), script.tick(1),
                 script.tick(2), options_message(sent)});
  EXPECT_THAT(puppet.notices.all<client::UnitOptions>(), IsEmpty());
  puppet.hear({script.snapshot(1)});
  EXPECT_EQ(puppet.status().tick.count, 2);
  EXPECT_THAT(std::get<client::UnitOptions>(puppet.notices.list.back()).abilities, IsEmpty());
}

TEST(Interface, FactsThatDoNotFitTheCatalogAreLeftOut) {
  const content::Scenario scenario = served_scenario("reach");
  v1::Facts message = proto::to_proto(sim::facts_of(*scenario.rules));
  message.add_effects();
  message.mutable_abilities(0)->add_effects(99);
  message.mutable_items(0)->set_equip(-5);
  message.add_player_commands(static_cast<v1::CommandKind>(1000));
  const sim::Facts facts = proto::from_proto(message, scenario.rules->catalog);
  EXPECT_THAT(facts.effects, IsEmpty());
  EXPECT_EQ(facts.abilities.at(0).effects.size(), 1U);
  EXPECT_EQ(facts.items.at(0).equip, sim::EffectId::none);
  EXPECT_EQ(facts.player_commands, sim::facts_of(*scenario.rules).player_commands);
}

TEST(Interface, CReadsFactsTimesProjectilesAndOptions) {
  const content::Scenario scenario = scenario_at("tests/client/coven.toml");
  const Script script(scenario);
  const phx_options options{.size = sizeof(phx_options)};
  const std::unique_ptr<phx_client, decltype(&phx_close)> handle{phx_open(&options), phx_close};
  phx_client* client = handle.get();
  phx_poll(client);
  phx_connected(client);
  const std::string bytes = stream_of({welcome_with_facts(script, scenario), script.snapshot(35),
                                       options_message({.unit = UnitId{1}, .try_again = true})});
  phx_receive(client, reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size()));
  const phx_event& last = *phx_get_event(client, phx_poll(client) - 1);
  ASSERT_EQ(last.kind, PHX_EVENT_OPTIONS);
  EXPECT_STREQ(last.options->attack.verdict, "try_again");

  phx_ability_facts lance{};
  ASSERT_EQ(phx_read_ability_facts(client, phx_find(client, PHX_ABILITIES, "lance"), &lance), 0);
  EXPECT_EQ(std::tuple(lance.aim, lance.range, lance.straight_width),
            std::tuple(PHX_AIM_POINT, 12'000, 1000));
  phx_span left{};
  ASSERT_EQ(phx_cast_time_left(client, PHX_CURRENT, 1, &left), 0);
  EXPECT_EQ(std::pair(left.count, left.in_turns), std::pair(25, 0));
  ASSERT_EQ(phx_recharge_left(client, PHX_CURRENT, 1, phx_find(client, PHX_ABILITIES, "blink"), &left), 0);
  EXPECT_EQ(left.count, 57);
  phx_projectile projectile{};
  ASSERT_EQ(phx_read_projectiles(client, PHX_CURRENT, &projectile, 1), 1);
  EXPECT_EQ(std::tuple(projectile.launch_tick, projectile.source, projectile.is_goal_hidden),
            std::tuple(28, 1, 0));

  phx_turn turn{};
  for (const std::int32_t answer :
       {phx_read_turn(client, PHX_CURRENT, &turn), phx_read_ability_facts(client, 11, &lance),
        phx_read_ability_facts(client, 0, nullptr), phx_read_item_facts(client, -1, nullptr),
        phx_effect_time_left(client, PHX_CURRENT, nullptr, &left),
        phx_cooldown_left(client, PHX_CURRENT, 1, -1, &left), phx_takes_command(client, 40),
        phx_ask_options(nullptr, 1)})
    EXPECT_EQ(answer, -1);
}

}  // namespace
}  // namespace phalanx::testing
