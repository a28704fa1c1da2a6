#include <gmock/gmock.h>

#include <array>

#include "client/script.hpp"
#include "phalanx/phalanx.h"

namespace phalanx::testing {
namespace {

using ::testing::HasSubstr;

// Programs that were built against a release rely on these.
static_assert(sizeof(phx_unit) == 40 && sizeof(phx_effect) == 32 && sizeof(phx_command) == 92);
static_assert(sizeof(phx_placement) == 16 && PHX_EVENT_FAILED == 15 && PHX_COMMANDS == 6);

class OwnSockets : public ::testing::Test {
 public:
  OwnSockets() {
    phx_poll(handle.get());
    EXPECT_EQ(phx_take_request(handle.get()), PHX_CONNECT);
    phx_connected(handle.get());
  }

  [[nodiscard]] std::vector<std::int32_t> hear(const std::string& bytes) const {
    phx_receive(handle.get(), reinterpret_cast<const std::uint8_t*>(bytes.data()),
                static_cast<int>(bytes.size()));
    std::vector<std::int32_t> kinds(phx_poll(handle.get()));
    for (std::int32_t i = 0; std::int32_t& kind : kinds) kind = phx_get_event(handle.get(), i++)->kind;
    return kinds;
  }

  const phx_options options{.size = sizeof(phx_options), .build = "own sockets"};
  const std::unique_ptr<phx_client, decltype(&phx_close)> handle{phx_open(&options), phx_close};
  const Script script;
};

TEST_F(OwnSockets, AMatchIsPlayedThroughBytesAlone) {
  const std::uint8_t* bytes = nullptr;
  const std::int32_t count = phx_take_output(handle.get(), &bytes);
  EXPECT_THAT(std::string(bytes, bytes + count), HasSubstr("own sockets"));
  EXPECT_THAT(hear(stream_of({script.welcome(), script.snapshot(0)})),
              ::testing::ElementsAre(PHX_EVENT_JOINED, PHX_EVENT_SPAWN, PHX_EVENT_SPAWN, PHX_EVENT_FRAME,
                                     PHX_EVENT_LINK));

  std::array<phx_unit, 2> units{};
  EXPECT_EQ(phx_read_units(handle.get(), PHX_CURRENT, units.data(), 1), 2);
  EXPECT_EQ(std::pair(units[0].id, units[1].id), std::pair(1, 0));
  const phx_command stop{.kind = PHX_STOP, .unit = 1};
  EXPECT_EQ(phx_send(handle.get(), &stop), 1U);
  EXPECT_THAT(hear(stream_of({script.tick(1, {1})})), ::testing::Contains(PHX_EVENT_FATE));
  EXPECT_EQ(phx_get_status(handle.get())->hash, script.hash(1));

  phx_disconnected(handle.get(), nullptr);
  EXPECT_THAT(hear(""), ::testing::Contains(PHX_EVENT_LINK));
  EXPECT_EQ(phx_get_status(handle.get())->link, PHX_RECONNECTING);
}

TEST_F(OwnSockets, AMissComesAmongTheHitsWithTheEffectThatEvaded) {
  EXPECT_THAT(hear(stream_of({script.welcome(), script.snapshot(0)})), ::testing::Contains(PHX_EVENT_FRAME));
  v1::ServerMessage tick = script.tick(1);
  for (const v1::EventKind kind : {v1::EVENT_KIND_DAMAGE, v1::EVENT_KIND_MISS, v1::EVENT_KIND_DAMAGE}) {
    v1::Event& event = *tick.mutable_tick()->add_events();
    event.set_kind(kind);
    event.set_source(1);
    event.set_target(2);
    event.set_effect(3);
    event.set_effect_uid(4);
  }
  ASSERT_THAT(hear(stream_of({tick})),
              ::testing::ElementsAre(PHX_EVENT_HIT, PHX_EVENT_MISS, PHX_EVENT_HIT, PHX_EVENT_FRAME));
  const phx_event& miss = *phx_get_event(handle.get(), 1);
  EXPECT_EQ(std::tuple(miss.source, miss.target, miss.effect.effect, miss.effect.uid),
            std::tuple(1, 2, 3, 4));
}

TEST_F(OwnSockets, GarbageIsAnEventAndMisuseIsAnError) {
  phx_client* client = handle.get();
  const phx_command command{.argument_count = 17};
  EXPECT_EQ(phx_send(client, &command), 0U);
  EXPECT_THAT(phx_last_error(), HasSubstr("16 arguments"));
  EXPECT_EQ(phx_send(client, nullptr), 0U);
  EXPECT_EQ(phx_get_event(client, 0), nullptr);
  EXPECT_EQ(phx_name(client, PHX_TERRAINS + 1, 0), nullptr);
  EXPECT_EQ(phx_meta(client, PHX_EFFECTS, -1, nullptr), nullptr);
  EXPECT_EQ(phx_get_deployment(client), nullptr);
  for (const std::int32_t answer :
       {phx_poll(nullptr), phx_read_units(client, 2, nullptr, 0),
        phx_read_effects(client, PHX_CURRENT, nullptr, 1), phx_place(client, nullptr, 1),
        phx_receive(client, nullptr, -1), phx_ready(client)})
    EXPECT_EQ(answer, -1);
  EXPECT_THAT(hear("\3\xff\xff\xff"), ::testing::Contains(PHX_EVENT_FAILED));
  EXPECT_EQ(phx_get_status(client)->is_finished, 1);
}

TEST(CInterface, OptionsThatMakeNoSenseAreRefusedWithTheCause) {
  constexpr std::uint32_t size = sizeof(phx_options);
  for (const auto& [options, cause] : std::initializer_list<std::pair<phx_options, const char*>>{
           {{}, "size"},
           {{.size = size, .flags = 256}, "flag"},
           {{.size = size, .flags = PHX_TLS}, "TLS is yours"},
           {{.size = size, .address = "nowhere"}, "nowhere"},
           {{.size = size, .team = -1}, "negative"}}) {
    EXPECT_EQ(phx_open(&options), nullptr);
    EXPECT_THAT(phx_last_error(), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace phalanx::testing
