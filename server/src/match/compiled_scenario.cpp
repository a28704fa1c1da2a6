#include "phalanx/server/compiled_scenario.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "match/spec_note.hpp"
#include "match/words.hpp"
#include "phalanx/content/computer.hpp"
#include "phalanx/proto/little_endian.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::server {
namespace {

constexpr std::string_view compiled_magic = "\x89PHS\r\n\x1a\n";
constexpr std::size_t format_at = 8;
constexpr std::size_t length_at = 12;
constexpr std::size_t body_at = 16;
constexpr std::size_t checksum_bytes = 8;

sim::Error damaged_scenario(std::string_view cause) {
  return {fill_in("the compiled scenario is damaged: {}", cause)};
}

sim::Result<std::string_view> sound_body(std::string_view bytes) {
  if (bytes.empty()) return sim::Error{"the compiled scenario is empty"};
  if (!bytes.starts_with(compiled_magic.substr(0, bytes.size())))
    return sim::Error{"this is not a compiled scenario; `phalanx compile` makes one"};
  if (bytes.size() < body_at) return sim::Error{"the compiled scenario is cut off within its first 16 bytes"};
  if (const std::uint64_t format = proto::read_little_endian(bytes.substr(format_at, 4));
      format != compiled_format) {
    return sim::Error{fill_in("the compiled scenario has format {}, and this release reads format {}", format,
                              compiled_format)};
  }
  const std::uint64_t whole =
      body_at + proto::read_little_endian(bytes.substr(length_at, 4)) + checksum_bytes;
  if (bytes.size() < whole)
    return sim::Error{
        fill_in("the compiled scenario is cut off: it has {} of its {} bytes", bytes.size(), whole)};
  if (bytes.size() > whole) return damaged_scenario(fill_in("it goes on after its {} bytes", whole));
  const std::string_view checked = bytes.substr(0, bytes.size() - checksum_bytes);
  if (sim::hash_bytes(checked) != proto::read_little_endian(bytes.substr(checked.size(), checksum_bytes)))
    return damaged_scenario("its checksum fails");
  return checked.substr(body_at);
}

bool is_sound(const v1::DeploymentZone& zone) {
  const auto is_span = [](std::int64_t low, std::int64_t high) {
    // A zone of cells reaches half a cell past the points that a file may name.
    constexpr std::int64_t farthest =
        std::int64_t{sim::limits::max_position + sim::limits::max_map_length} * 1000;
    return -farthest <= low && low <= high && high <= farthest;
  };
  return zone.team() >= 1 && zone.team() <= sim::limits::max_teams && is_span(zone.min_x(), zone.max_x()) &&
         is_span(zone.min_y(), zone.max_y());
}

/// The readers of the rules and the set-up check those. This checks the rest.
sim::Result<> check_bounds(const v1::SpecNote& note) {
  if (note.last_tick() < 0 || note.last_tick() > sim::limits::max_ticks)
    return damaged_scenario("its last tick is out of range");
  if (!std::ranges::is_sorted(note.script(), {}, &v1::ScriptedCommand::tick))
    return damaged_scenario("its script is out of order");
  const v1::DeploymentRules& deployment = note.deployment();
  if (deployment.ticks() < 0 || deployment.zones_size() > sim::limits::max_teams ||
      !std::ranges::all_of(deployment.zones(), is_sound))
    return damaged_scenario("its deployment is out of range");
  return {};
}

}  // namespace

std::string encode_compiled(const content::Scenario& scenario) {
  const std::string body =
      note_of({.scenario = scenario, .policy = {.speed = 0, .spectator_delay = {}}}).SerializeAsString();
  std::string bytes(compiled_magic);
  bytes += proto::little_endian(compiled_format, 4);
  bytes += proto::little_endian(body.size(), 4);
  bytes += body;
  bytes += proto::little_endian(sim::hash_bytes(bytes), checksum_bytes);
  return bytes;
}

sim::Result<content::Scenario> decode_compiled(std::string_view bytes, const sim::Registry& registry) {
  const sim::Result<std::string_view> body = sound_body(bytes);
  if (!body) return body.error();
  v1::SpecNote note;
  if (!std::in_range<int>(body->size()) || !note.ParseFromArray(body->data(), static_cast<int>(body->size())))
    return damaged_scenario("its body does not parse");
  // Another revision might play the same documents differently, and could not prove the recordings.
  if (note.revision() != sim::revision) {
    return sim::Error{
        fill_in("the compiled scenario is for simulation revision {}, and this is revision {}; "
                "compile it again with this release",
                note.revision(), sim::revision)};
  }
  if (const sim::Result<> checked = check_bounds(note); !checked) return checked.error();
  try {
    content::Scenario scenario = spec_of(note).scenario;
    read_rules_and_setup(note, registry, scenario);
    return scenario;
  } catch (const std::runtime_error& error) {
    return sim::Error{fill_in("the compiled scenario cannot be played: {}", error.what())};
  }
}

std::vector<sim::SeatSetup> human_seats(const sim::Setup& setup) {
  std::vector<sim::SeatSetup> seats = sim::seats_of(setup);
  std::erase_if(seats, [](const sim::SeatSetup& seat) { return seat.player != sim::Player::human; });
  return seats;
}

sim::Result<MatchSpec> local_spec(content::Scenario scenario, sim::SeatId seat) {
  const std::vector<sim::SeatSetup> humans = human_seats(scenario.setup);
  std::vector<sim::SeatId> others;
  for (const sim::SeatSetup& human : humans) {
    if (human.id != seat) others.push_back(human.id);
  }
  if (seat != sim::SeatId::none && others.size() == humans.size()) {
    return sim::Error{fill_in("the scenario has no seat {} for a human; it has {}", number(seat),
                              humans.empty() ? "none" : content::seat_numbers(humans))};
  }
  if (const auto given = content::give_to_computer(others, scenario.setup, scenario.setup_document); !given)
    return given.error();
  return MatchSpec{
      .id = std::string(local_match_id), .scenario = std::move(scenario), .policy = {.wait_for_clients = 1}};
}

}  // namespace phalanx::server
