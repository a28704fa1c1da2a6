#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/proto/field_writer.hpp"
#include "phalanx/sim/battle.hpp"
#include "phalanx/sim/catalog.hpp"
#include "phalanx/v1/catalog.pb.h"
#include "phalanx/v1/command.pb.h"
#include "phalanx/v1/event.pb.h"
#include "phalanx/v1/outcome.pb.h"
#include "phalanx/v1/state.pb.h"

/// Between the simulation's types and their messages. A message may hold any values.
namespace phalanx::proto {

v1::Command to_proto(const sim::Command& command);
/// A command that makes no sense stays one, for the battle to refuse: its kind may have no name.
sim::Command from_proto(const v1::Command& message);

v1::Verdict to_proto(sim::Verdict verdict);
/// An unknown verdict reads as `malformed`.
sim::Verdict from_proto(v1::Verdict verdict);

using EventMessages = google::protobuf::RepeatedPtrField<v1::Event>;
/// Writes the events as the entries of a repeated field.
void write_events(FieldWriter& out, int field, std::span<const sim::Event> events);
/// Leaves out events of kinds that this build does not know.
std::vector<sim::Event> from_proto(const EventMessages& messages);

v1::Outcome to_proto(sim::Outcome outcome);
sim::Result<sim::Outcome> from_proto(const v1::Outcome& message);

v1::Catalog to_proto(const sim::Catalog& catalog);
sim::Result<sim::Catalog> from_proto(const v1::Catalog& message);

using MetaMessages = google::protobuf::RepeatedPtrField<v1::Meta>;
/// Appends a table's members or a list's entries.
void add_metas(const sim::Node& parent, MetaMessages& messages);
sim::Node read_meta_table(const MetaMessages& members);

v1::Schema schema_of(const sim::State& state);
/// The tables, with no rows.
sim::Result<sim::State> from_proto(const v1::Schema& message);

/// Protobuf refuses to parse a `string` field unless it is UTF-8, so other bytes become U+FFFD. Text that
/// would pass `max_bytes` is cut between two characters.
std::string valid_utf8(std::string_view text, std::size_t max_bytes = std::string::npos);

}  // namespace phalanx::proto
