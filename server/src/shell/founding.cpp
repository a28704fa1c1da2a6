#include "shell/founding.hpp"

#include <fmt/format.h>

#include <exception>
#include <optional>

#include "disk/files.hpp"
#include "match/salt.hpp"

namespace phalanx::server {
namespace {

using Kind = Creation::Kind;

Creation disk_failed(const std::string& message, Services& services) {
  services.disk_watch.note_failure(message, real_time());
  return {Kind::disk_trouble, message};
}

// The marker is looked at first, since a match gets its result before it loses that.
std::optional<Creation> find_earlier(const MatchSpec& spec, Services& services) {
  const bool is_live = services.has_marker(spec.id);
  const auto result = services.results.get(spec.id);
  if (!result) return Creation{Kind::disk_trouble, result.error().message};
  if (const std::optional<MatchResult>& known = *result) {
    if (known->reason == EndReason::cannot_resume && known->fingerprint == 0)
      return Creation{Kind::id_taken, "a match with this id was lost to damage; read its result"};
    return compare_fingerprints(known->fingerprint, spec.fingerprint);
  }
  if (is_live) return held_elsewhere();
  if (services.has_recording(spec.id)) return Creation{Kind::id_taken, "a recording has this name"};
  return std::nullopt;
}

std::optional<Creation> find_obstacle(const std::string& id, std::size_t units, Services& services) {
  const Capacity& capacity = services.options.capacity;
  if (const std::size_t most = std::min(capacity.max_match_units, capacity.max_units); units > most) {
    return Creation{Kind::too_many_units,
                    fmt::format("it has {} units, and a match may have {}", units, most)};
  }
  if (services.stage != Stage::serving) return Creation{Kind::draining, "the server is stopping"};
  if (const auto trouble = services.disk_watch.trouble()) return Creation{Kind::disk_trouble, trouble->cause};
  const Directory::Room room = services.directory.make_room(id, units, capacity);
  if (room == Directory::Room::granted) return std::nullopt;
  return Creation{
      Kind::too_many_matches,
      room == Directory::Room::too_many_matches
          ? fmt::format("the server has its limit of {} matches", capacity.max_matches)
          : fmt::format("the server would pass its limit of {} units in all", capacity.max_units)};
}

// The marker comes first, so that a crash leaves no recording without one. It is made again once the
// recording is ours, since until then another process may take it for a crash's leftover and remove it.
Creation open_files_and_launch(const std::string& id, Match match, Crew::Berth berth, Services& services,
                               Crew& crew) {
  const auto mark = [&] { return make_live_marker(services.options.replays, id, services.options.fsync); };
  if (const auto marked = mark(); !marked) return disk_failed(marked.error().message, services);
  OpenedJournal opened = services.disk->create(services.recording_of(id));
  if (opened.failure == OpenFailure::exists || opened.failure == OpenFailure::held_by_another) {
    return held_elsewhere();
  }
  if (!opened.file) return disk_failed(opened.message, services);
  if (const auto marked = services.has_marker(id) ? sim::Result<>() : mark(); !marked) {
    return disk_failed(marked.error().message, services);
  }
  crew.launch(std::move(berth), std::move(match), *std::move(opened.file), false);
  return {Kind::created, {}};
}

Creation try_to_found(MatchSpec spec, Founder founder, Services& services, Crew& crew) {
  const std::string id = spec.id;
  std::size_t units = 0;
  for (const sim::Spawn& spawn : spec.scenario.setup.spawns) units += spawn.count;
  if (auto earlier = find_earlier(spec, services)) return *std::move(earlier);
  if (auto obstacle = find_obstacle(id, units, services)) return *std::move(obstacle);

  const double ticks_a_second = spec.scenario.rules->catalog.tick_rate * spec.policy.speed;
  Crew::Berth berth =
      crew.reserve(Load::work_of_match(units, ticks_a_second), founder == Founder::command_line);
  if (!berth) return {Kind::overloaded, "another match would make the running ones late"};
  // A recording that is played again has its salts among its commands.
  if (spec.scenario.rules->settings.secret_chance && !spec.foregone) spec.chance_key = random_chance_key();
  auto match = Match::create(std::move(spec), services.options.limits, real_time());
  if (!match) return {Kind::failed, match.error().message};
  return open_files_and_launch(id, *std::move(match), std::move(berth), services, crew);
}

}  // namespace

Creation found_match(MatchSpec spec, Founder founder, Services& services, Crew& crew) {
  const std::string id = spec.id;
  Creation creation;
  try {
    creation = try_to_found(std::move(spec), founder, services, crew);
  } catch (const std::exception& error) {
    creation.message = error.what();
  }
  if (creation.kind != Kind::created) services.directory.release(id);
  return creation;
}

Creation compare_fingerprints(std::uint64_t known, std::uint64_t wanted) {
  if (known == wanted) return {Kind::repeated, {}};
  return {Kind::id_taken, "another request has made a match with this id"};
}

Creation held_elsewhere() {
  return {Kind::overloaded, "a match with this id is with another process, or is being resumed; try again"};
}

}  // namespace phalanx::server
