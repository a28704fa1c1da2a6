#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/content/scenario.hpp"
#include "phalanx/proto/storage.hpp"
#include "phalanx/server/result.hpp"

namespace phalanx::server {

/// When a match starts, and when it is given up. A time of 0 means never.
struct MatchPolicy {
  /// The clock starts once this many clients are there. By default, once every human's seat is taken.
  std::optional<std::size_t> wait_for_clients;
  /// This multiplies the rules' tick rate.
  double speed = 1;
  /// A match that is still waiting after this long ends, `never_started`.
  std::chrono::milliseconds start_within{0};
  /// A seat that stays empty for this long forfeits, if its team has had a player. The match ends,
  /// `abandoned`, once at most one team or no human is left. If all stay away, they forfeit together. Paused
  /// time does not count.
  std::chrono::milliseconds abandon_after{0};
  /// If the rules have turns and no `turn_time`, the server ends a turn that has lasted this long.
  std::chrono::milliseconds turn_time{0};
  /// The computer plays a human's seat that has been empty for this long, until a player takes it. No seat
  /// then forfeits before all the players of its team have been away for `abandon_after`.
  std::chrono::milliseconds stand_in_after{0};
  /// Under fog, a spectator who sees everything is kept this far behind, in the battle's own time. A match
  /// with no human's seat has no delay, and nor has one that plays a recording.
  std::chrono::milliseconds spectator_delay{120'000};
};

/// How a match that plays a recording again is to end, unless its battle does so first.
struct Foregone {
  sim::Tick tick;
  EndReason reason = EndReason::ended_by_backend;
  sim::Team winner = sim::Team::none;
  /// This is set if this build cannot run the recording. Its ticks are then streamed from its deltas, and
  /// the scenario's rules need only the catalog, the encoded document and its hash.
  std::shared_ptr<proto::Source> streamed;
};

/// All that a match is made from. It is the first thing in the recording, so a restart needs nothing else.
struct MatchSpec {
  std::string id;
  content::Scenario scenario;
  MatchPolicy policy;
  /// The backend's own name for unit 1, 2 and so on. Empty where it has none, and may stop short.
  std::vector<std::string> references;
  /// Tells a request that is repeated from another one with the same id.
  std::uint64_t fingerprint = 0;
  /// Random bytes, if the match has secret chance. Only the recording has them.
  std::string chance_key;
  /// If the ending is given here, nobody can surrender or forfeit.
  std::optional<Foregone> foregone;
  /// A match keeps the tables of the revision that it was created by, since its clients do.
  std::uint32_t revision = sim::revision;
  /// These tables are the backend's own, such as players' names. Every client is given them.
  sim::Node meta;
  std::map<sim::SeatId, sim::Node> seat_meta;
};

/// 1 to 64 ASCII letters, digits, '-', '_' and '.', beginning with a letter or a digit. Such an id is safe
/// as a file's name and in a URL.
bool is_valid_match_id(std::string_view id);

}  // namespace phalanx::server
