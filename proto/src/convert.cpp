#include "phalanx/proto/convert.hpp"

#include <utility>

#include "enums.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::proto {
namespace {

static_assert(v1::CommandKind_MAX == sim::command_kind_names.size());
static_assert(v1::Verdict_MAX == sim::verdict_names.size());
static_assert(v1::EventKind_MAX == sim::event_kind_names.size());
static_assert(v1::Cause_MAX + 1 == sim::cause_names.size());
static_assert(v1::Ending_MAX == sim::ending_names.size());

/// Readers look these up in lists of names.
bool is_known_event(const v1::Event& event) {
  const auto subject_in = [&](const auto& names) {
    return event.subject() >= 0 && std::cmp_less(event.subject(), names.size());
  };
  switch (event.kind()) {
    case v1::EVENT_KIND_APPLY: return subject_in(sim::applied_names);
    case v1::EVENT_KIND_REMOVE: return subject_in(sim::removal_names);
    case v1::EVENT_KIND_LIMIT: return subject_in(sim::limit_names);
    case v1::EVENT_KIND_ORDER: return subject_in(sim::command_kind_names);
    case v1::EVENT_KIND_MOTIVE: return subject_in(sim::motive_names);
    default: return is_named(event.kind(), sim::event_kind_names.size());
  }
}

}  // namespace

v1::Command to_proto(const sim::Command& command) {
  v1::Command message;
  message.set_kind(enum_to_proto<v1::CommandKind>(command.kind));
  message.set_sender(sim::number(command.from_seat()));
  if (sim::number(command.sender) != message.sender()) message.set_team(sim::number(command.sender));
  message.set_unit(sim::number(command.unit));
  message.set_target(sim::number(command.target));
  message.set_subject(command.subject);
  message.set_x(command.point.x.raw);
  message.set_y(command.point.y.raw);
  for (const sim::Fixed argument : command.arguments) message.add_arguments(argument.raw);
  for (const sim::UnitId unit : command.units) message.add_units(sim::number(unit));
  message.set_queue(command.queue);
  return message;
}

sim::Command from_proto(const v1::Command& message) {
  sim::Command command{.kind = enum_from_proto<sim::CommandKind>(message.kind()),
                       .sender = sim::Team{message.team() != 0 ? message.team() : message.sender()},
                       .unit = sim::UnitId{message.unit()},
                       .target = sim::UnitId{message.target()},
                       .subject = message.subject(),
                       .point = {{message.x()}, {message.y()}},
                       .seat = sim::SeatId{message.team() != 0 ? message.sender() : 0},
                       .queue = message.queue()};
  for (const std::int32_t unit : message.units()) command.units.push_back(sim::UnitId{unit});
  for (const std::int32_t argument : message.arguments()) {
    // One too many is enough to be refused for, and the rest would be sent on and recorded.
    if (command.arguments.size() > sim::limits::max_command_arguments) break;
    command.arguments.push_back({argument});
  }
  return command;
}

v1::Verdict to_proto(sim::Verdict verdict) { return enum_to_proto<v1::Verdict>(verdict); }

sim::Verdict from_proto(v1::Verdict verdict) {
  if (!is_named(verdict, sim::verdict_names.size())) return sim::Verdict::malformed;
  return enum_from_proto<sim::Verdict>(verdict);
}

void write_events(FieldWriter& out, int field, std::span<const sim::Event> events) {
  using Message = v1::Event;
  for (const sim::Event& event : events) {
    out.message(field, [&] {
      out.number(Message::kKindFieldNumber, enum_to_proto<v1::EventKind>(event.kind));
      out.number(Message::kCauseFieldNumber, sim::number(event.cause));
      out.number(Message::kSourceFieldNumber, sim::number(event.source));
      out.number(Message::kTargetFieldNumber, sim::number(event.target));
      if (event.effect != sim::EffectId::none)
        out.present_number(Message::kEffectFieldNumber, sim::number(event.effect));
      out.number(Message::kEffectUidFieldNumber, sim::number(event.effect_uid));
      out.sint32(Message::kSubjectFieldNumber, event.subject);
      out.sint32(Message::kAmountFieldNumber, event.amount.raw);
      out.sint32(Message::kRawFieldNumber, event.raw.raw);
      out.sint32(Message::kReactedFieldNumber, event.reacted.raw);
      out.sint32(Message::kAbsorbedFieldNumber, event.absorbed.raw);
    });
  }
}

std::vector<sim::Event> from_proto(const EventMessages& messages) {
  std::vector<sim::Event> events;
  events.reserve(messages.size());
  for (const v1::Event& message : messages) {
    if (!is_known_event(message)) continue;
    events.push_back({
        .kind = enum_from_proto<sim::EventKind>(message.kind()),
        .cause =
            v1::Cause_IsValid(message.cause()) ? static_cast<sim::Cause>(message.cause()) : sim::Cause::none,
        .source = sim::UnitId{message.source()},
        .target = sim::UnitId{message.target()},
        .effect = message.has_effect() ? sim::EffectId{message.effect()} : sim::EffectId::none,
        .effect_uid = sim::EffectUid{message.effect_uid()},
        .subject = message.subject(),
        .amount = {message.amount()},
        .raw = {message.raw()},
        .reacted = {message.reacted()},
        .absorbed = {message.absorbed()},
    });
  }
  return events;
}

v1::Outcome to_proto(sim::Outcome outcome) {
  v1::Outcome message;
  message.set_ending(enum_to_proto<v1::Ending>(outcome.ending));
  message.set_winner(sim::number(outcome.winner));
  return message;
}

sim::Result<sim::Outcome> from_proto(const v1::Outcome& message) {
  if (!is_named(message.ending(), sim::ending_names.size()))
    return sim::Error{"malformed outcome: there is no ending " + std::to_string(message.ending())};
  if (message.winner() < 0 || message.winner() > sim::limits::max_teams)
    return sim::Error{"malformed outcome: there is no team " + std::to_string(message.winner())};
  return sim::Outcome{enum_from_proto<sim::Ending>(message.ending()), sim::Team{message.winner()}};
}

}  // namespace phalanx::proto
