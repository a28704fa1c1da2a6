#include "phalanx/proto/convert.hpp"

#include <gmock/gmock.h>

#include <cctype>

#include "phalanx/sim/limits.hpp"
#include "phalanx/v1/wire.pb.h"

namespace phalanx::proto {
namespace {

using ::testing::HasSubstr;

template <class Message>
Message after_sending(const Message& message) {
  Message received;
  EXPECT_TRUE(received.ParseFromString(message.SerializeAsString()));
  return received;
}

template <class Enum>
void expect_enum_names(const std::string& prefix, std::span<const std::string_view> names) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::string name = prefix + std::string(names[i]);
    for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
    EXPECT_EQ(google::protobuf::GetEnumDescriptor<Enum>()->FindValueByNumber(static_cast<int>(i) + 1)->name(),
              name);
  }
}

TEST(Convert, EnumsHaveTheSimulationsNamesInItsOrder) {
  expect_enum_names<v1::CommandKind>("command_kind_", sim::command_kind_names);
  expect_enum_names<v1::Verdict>("verdict_", sim::verdict_names);
  expect_enum_names<v1::EventKind>("event_kind_", sim::event_kind_names);
  expect_enum_names<v1::Cause>("cause_", std::span(sim::cause_names).subspan(1));
  expect_enum_names<v1::Ending>("ending_", sim::ending_names);
}

TEST(Convert, ACommandComesBackWhateverItHolds) {
  for (const std::int32_t kind : {0, 10, 11, -1, INT32_MIN, INT32_MAX}) {
    const sim::Command command{sim::CommandKind{kind}, sim::Team{2}, sim::UnitId{-3}, sim::UnitId{4}, -5,
                               {{INT32_MIN}, {7}},     {{8}, {-9}}};
    EXPECT_TRUE(from_proto(after_sending(to_proto(command))) == command) << kind;
  }
}

TEST(Convert, TooManyArgumentsStayTooManyButFew) {
  v1::Command message;
  message.mutable_arguments()->Resize(100'000, 1);
  EXPECT_EQ(from_proto(message).arguments.size(), sim::limits::max_command_arguments + 1);
}

TEST(Convert, EventsComeBackAndUnknownOnesAreLeftOut) {
  const std::vector<sim::Event> events{{},
                                       {sim::EventKind::damage,
                                        sim::Cause::pulse,
                                        sim::UnitId{1},
                                        sim::UnitId{2},
                                        sim::EffectId{0},
                                        sim::EffectUid{4},
                                        5,
                                        {6},
                                        {7},
                                        {-8},
                                        {9}}};
  EventMessages messages;
  std::string bytes;
  FieldWriter out(bytes);
  write_events(out, v1::Tick::kEventsFieldNumber, events);
  v1::Tick tick;
  ASSERT_TRUE(tick.ParseFromString(bytes));
  EXPECT_EQ(tick.SerializeAsString(), bytes);
  messages = tick.events();
  messages.Mutable(0)->set_cause(static_cast<v1::Cause>(99));
  messages.Add()->set_kind(static_cast<v1::EventKind>(99));
  v1::Event& removal = *messages.Add();
  removal.set_kind(v1::EVENT_KIND_REMOVE);
  removal.set_subject(99);
  EXPECT_TRUE(from_proto(messages) == events);
}

TEST(Convert, VerdictsAndOutcomesAreOnlyEverKnownOnes) {
  EXPECT_EQ(from_proto(to_proto(sim::Verdict::refused_by_game)), sim::Verdict::refused_by_game);
  EXPECT_EQ(from_proto(v1::VERDICT_UNSPECIFIED), sim::Verdict::malformed);
  v1::Outcome message = to_proto(sim::Outcome{sim::Ending::victory, sim::Team{2}});
  EXPECT_EQ(from_proto(message)->ending, sim::Ending::victory);
  EXPECT_EQ(from_proto(message)->winner, sim::Team{2});
  message.set_winner(-1);
  EXPECT_FALSE(from_proto(message));
  EXPECT_FALSE(from_proto(v1::Outcome()));
}

TEST(Convert, ACatalogKeepsNamesTagsAndMeta) {
  sim::Node list = sim::Node::make_list();
  list.children = {sim::Node::make_integer(0), sim::Node::make_decimal(-1500), sim::Node::make_flag(false),
                   sim::Node::make_table(), sim::Node::make_list()};
  sim::Node meta;
  meta.set("icon", sim::Node::make_text("毒.png"));
  meta.set("nested", sim::Node::make_table()).set("list", list);
  sim::Catalog catalog{.tick_rate = 20, .turns = true};
  catalog.effects.add({"burn"});
  catalog.effects.add({"venom", {"negative", "poison"}, meta});

  const sim::Catalog back = *from_proto(after_sending(to_proto(catalog)));
  EXPECT_EQ(back.tick_rate, 20);
  EXPECT_TRUE(back.turns);
  ASSERT_EQ(back.effects.find("venom"), 1);
  EXPECT_THAT(back.effects.labels()[1].tags, testing::ElementsAre("negative", "poison"));
  EXPECT_EQ(sim::encode(back.effects.labels()[1].meta), sim::encode(meta));
  EXPECT_THAT(from_proto(v1::Catalog()).error().message, HasSubstr("tick rate"));
}

TEST(Convert, ASchemaComesBackAndOneWithAnImpossibleKeyIsRefused) {
  const sim::Tables tables(sim::Catalog{}, 2);
  v1::Schema message = after_sending(schema_of(tables.state));
  EXPECT_TRUE(*from_proto(message) == tables.state.emptied());
  for (const std::uint32_t key_columns : {0U, 1000U}) {
    message.mutable_tables(0)->set_key_columns(key_columns);
    EXPECT_THAT(from_proto(message).error().message, HasSubstr("key"));
  }
}

TEST(Convert, TextThatIsTooLongIsCutBetweenCharacters) {
  EXPECT_EQ(valid_utf8("aé毒", 6), "aé毒");
  EXPECT_EQ(valid_utf8("aé毒b", 5), "aé");
  EXPECT_EQ(valid_utf8("a\xff", 3), "a");
  EXPECT_EQ(valid_utf8("\xe6\xaf"), "\ufffd\ufffd");
}

TEST(Convert, TextThatIsNotUtf8IsMendedSoThatItsMessageParses) {
  EXPECT_EQ(valid_utf8("aé毒😀"), "aé毒😀");
  EXPECT_EQ(valid_utf8("caf\xe9!"), "caf\ufffd!");
  for (const char* text : {"\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe6\xaf", "\x80", "\xff"}) {
    v1::Label label;
    label.set_name(valid_utf8(text));
    EXPECT_THAT(after_sending(label).name(), testing::StartsWith("\ufffd"));
  }
}

}  // namespace
}  // namespace phalanx::proto
