#include "match/spec_note.hpp"

#include <stdexcept>

#include "match/context.hpp"
#include "match/messages.hpp"
#include "match/words.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/sim/upgrade.hpp"

namespace phalanx::server {
namespace {

v1::DeploymentRules rules_of(const content::Deployment& deployment) {
  v1::DeploymentRules rules;
  rules.set_ticks(deployment.ticks);
  for (const content::DeploymentZone& zone : deployment.zones) {
    v1::DeploymentZone& noted = *rules.add_zones();
    noted.set_team(number(zone.team));
    noted.set_min_x(zone.low.x.raw);
    noted.set_min_y(zone.low.y.raw);
    noted.set_max_x(zone.high.x.raw);
    noted.set_max_y(zone.high.y.raw);
  }
  return rules;
}

content::Deployment deployment_of(const v1::DeploymentRules& rules) {
  content::Deployment deployment{.ticks = rules.ticks()};
  for (const v1::DeploymentZone& zone : rules.zones()) {
    deployment.zones.push_back({.team = sim::Team{zone.team()},
                                .low = {{zone.min_x()}, {zone.min_y()}},
                                .high = {{zone.max_x()}, {zone.max_y()}}});
  }
  return deployment;
}

}  // namespace

v1::SpecNote note_of(const MatchSpec& spec) {
  const content::Scenario& scenario = spec.scenario;
  v1::SpecNote note;
  note.set_id(spec.id);
  note.set_fingerprint(spec.fingerprint);
  note.set_scenario(scenario.name);
  note.set_revision(sim::revision);
  note.set_rules(scenario.rules->encoded);
  note.set_setup(sim::encode(scenario.setup_document));
  note.set_seed(scenario.setup.seed);
  for (const std::uint64_t seed : scenario.setup.team_seeds) note.add_team_seeds(seed);
  note.set_last_tick(scenario.setup.last_tick.count);
  for (const content::ScriptedCommand& scripted : scenario.script) {
    v1::ScriptedCommand& noted = *note.add_script();
    noted.set_tick(scripted.tick.count);
    *noted.mutable_command() = proto::to_proto(scripted.command);
  }
  note.set_player_commands(scenario.player_commands);
  if (scenario.deployment) *note.mutable_deployment() = rules_of(*scenario.deployment);
  for (const std::string& reference : spec.references) note.add_references(reference);
  if (spec.policy.wait_for_clients) note.set_wait_for_clients(*spec.policy.wait_for_clients);
  note.set_speed(spec.policy.speed);
  note.set_start_within_ms(spec.policy.start_within.count());
  note.set_abandon_after_ms(spec.policy.abandon_after.count());
  note.set_turn_time_ms(spec.policy.turn_time.count());
  note.set_stand_in_after_ms(spec.policy.stand_in_after.count());
  note.set_spectator_delay_ms(spec.policy.spectator_delay.count());
  proto::add_metas(spec.meta, *note.mutable_meta());
  for (const auto& [seat, meta] : spec.seat_meta) {
    v1::SeatMeta& noted = *note.add_seat_meta();
    noted.set_seat(number(seat));
    proto::add_metas(meta, *noted.mutable_meta());
  }
  note.set_chance_key(spec.chance_key);
  if (spec.foregone) {
    note.set_is_streamed(spec.foregone->streamed != nullptr);
    note.set_foregone_tick(spec.foregone->tick.count);
    note.mutable_foregone()->set_reason(to_wire(spec.foregone->reason));
    note.mutable_foregone()->set_winner(number(spec.foregone->winner));
  }
  return note;
}

bool names_other_match(const std::string& first_note, const std::string& id) {
  v1::MatchNote note;
  return note.ParseFromString(first_note) && note.has_spec() && note.spec().id() != id;
}

MatchSpec spec_of(const v1::SpecNote& note) {
  MatchSpec spec{.id = note.id(),
                 .scenario = {.name = note.scenario(),
                              .setup = {.seed = note.seed()},
                              .player_commands = note.player_commands()},
                 .policy = {.speed = note.speed(),
                            .start_within = std::chrono::milliseconds(note.start_within_ms()),
                            .abandon_after = std::chrono::milliseconds(note.abandon_after_ms()),
                            .turn_time = std::chrono::milliseconds(note.turn_time_ms()),
                            .stand_in_after = std::chrono::milliseconds(note.stand_in_after_ms()),
                            .spectator_delay = std::chrono::milliseconds(note.spectator_delay_ms())},
                 .references = {note.references().begin(), note.references().end()},
                 .fingerprint = note.fingerprint(),
                 .chance_key = note.chance_key(),
                 .revision = note.revision(),
                 .meta = proto::read_meta_table(note.meta())};
  for (const v1::SeatMeta& noted : note.seat_meta())
    spec.seat_meta[sim::SeatId{noted.seat()}] = proto::read_meta_table(noted.meta());
  if (note.has_wait_for_clients()) spec.policy.wait_for_clients = note.wait_for_clients();
  if (note.has_foregone())
    spec.foregone = {
        {note.foregone_tick()}, from_wire(note.foregone().reason()), sim::Team{note.foregone().winner()}};
  if (note.has_deployment()) spec.scenario.deployment = deployment_of(note.deployment());
  for (const v1::ScriptedCommand& scripted : note.script()) {
    spec.scenario.script.push_back(
        {.tick = {scripted.tick()}, .command = proto::from_proto(scripted.command())});
  }
  return spec;
}

void read_rules_and_setup(const v1::SpecNote& note, const sim::Registry& registry,
                          content::Scenario& scenario) {
  if (!sim::can_go_on_from(note.revision())) {
    throw NeedsOtherBuild(fill_in("it was created by simulation revision {}, and this is revision {}",
                                  note.revision(), sim::revision));
  }
  const auto rules = sim::decode_rules(note.rules(), registry);
  if (!rules) throw NeedsOtherBuild("this build refuses its rules: " + rules.error().message);
  scenario.rules = *rules;
  scenario.setup_document = value_or_throw(sim::decode(note.setup()));
  sim::Diagnostics diagnostics;
  scenario.setup = sim::read_setup(scenario.setup_document, *scenario.rules, diagnostics);
  if (diagnostics.errors() > 0) throw NeedsOtherBuild("its set-up is refused: " + diagnostics.error_text());
  scenario.setup.seed = note.seed();
  scenario.setup.team_seeds = {note.team_seeds().begin(), note.team_seeds().end()};
  scenario.setup.last_tick = {note.last_tick()};
}

}  // namespace phalanx::server
