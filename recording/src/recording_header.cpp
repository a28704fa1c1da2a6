#include "recording_header.hpp"

#include "phalanx/proto/convert.hpp"
#include "phalanx/proto/recorder.hpp"
#include "phalanx/sim/limits.hpp"
#include "phalanx/sim/rules.hpp"

namespace phalanx::proto {

RecordingHeader describe_battle(std::string name, const sim::Battle& battle, const sim::Node& setup_document,
                                const sim::Setup& setup) {
  const sim::Rules& rules = battle.rules();
  return {.name = std::move(name),
          .rules = rules.encoded,
          .rules_hash = rules.hash,
          .needs = rules.needs,
          .catalog = rules.catalog,
          .schema = battle.state().emptied(),
          .setup = sim::encode(setup_document),
          .seed = setup.seed,
          .team_seeds = setup.team_seeds,
          .last_tick = setup.last_tick};
}

v1::HeaderChunk to_proto(const RecordingHeader& header) {
  v1::HeaderChunk message;
  message.set_name(valid_utf8(header.name));
  message.set_revision(header.revision);
  message.set_hash_scheme(header.hash_scheme);
  message.set_rules(header.rules);
  message.set_rules_hash(header.rules_hash);
  for (const std::string& need : header.needs) message.add_needs(valid_utf8(need));
  *message.mutable_catalog() = to_proto(header.catalog);
  *message.mutable_schema() = schema_of(header.schema);
  message.set_setup(header.setup);
  message.set_seed(header.seed);
  for (const std::uint64_t seed : header.team_seeds) message.add_team_seeds(seed);
  message.set_last_tick(header.last_tick.count);
  message.set_has_deltas(header.has_deltas);
  message.set_has_events(header.has_events);
  return message;
}

sim::Result<RecordingHeader> from_proto(const v1::HeaderChunk& message) {
  auto catalog = from_proto(message.catalog());
  if (!catalog) return catalog.error();
  auto schema = from_proto(message.schema());
  if (!schema) return schema.error();
  if (sim::hash_bytes(message.rules()) != message.rules_hash())
    return sim::Error{"its rules do not have their hash"};
  if (message.last_tick() < 0 || message.last_tick() > sim::limits::max_ticks)
    return sim::Error{"its last tick is out of range"};
  return RecordingHeader{.name = message.name(),
                         .revision = message.revision(),
                         .hash_scheme = message.hash_scheme(),
                         .rules = message.rules(),
                         .rules_hash = message.rules_hash(),
                         .needs = {message.needs().begin(), message.needs().end()},
                         .catalog = *std::move(catalog),
                         .schema = *std::move(schema),
                         .setup = message.setup(),
                         .seed = message.seed(),
                         .team_seeds = {message.team_seeds().begin(), message.team_seeds().end()},
                         .last_tick = {message.last_tick()},
                         .has_deltas = message.has_deltas(),
                         .has_events = message.has_events()};
}

}  // namespace phalanx::proto
