#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/sim/battle.hpp"
#include "phalanx/sim/player.hpp"

namespace phalanx::server {

/// In the order of the protocol's EndReason.
enum class EndReason : std::uint8_t {
  finished,
  surrender,
  broken_invariant,
  abandoned,
  never_started,
  ended_by_backend,
  cannot_resume
};
inline constexpr std::array<std::string_view, 7> end_reason_names{
    "finished",      "surrender",        "broken_invariant", "abandoned",
    "never_started", "ended_by_backend", "cannot_resume"};

/// How a seat stands, or how it stood at the end.
struct SeatStatus {
  sim::SeatId id = sim::SeatId::none;
  sim::Team team = sim::Team::none;
  sim::Player player = sim::Player::human;
  /// This is `surrender` or `abandoned` once the seat has given up.
  std::optional<EndReason> conceded;

  friend bool operator==(const SeatStatus&, const SeatStatus&) = default;
};

/// Its type, its team and its owner are those that it was born with.
struct UnitResult {
  sim::UnitId id = sim::UnitId::none;
  std::string reference;
  std::string type;
  sim::Team team = sim::Team::none;
  bool alive = false;
  /// These two are 0 for the dead.
  sim::Fixed hp;
  sim::Point at;
  /// The dead keep theirs. It stops at `Fixed::highest()`, so read `total_dealt`.
  sim::Fixed dealt;
  /// The thousandths of damage that `dealt` has no room for.
  std::int64_t excess_dealt = 0;
  /// Its owner, or none if it is nobody's.
  sim::SeatId seat = sim::SeatId::none;
  sim::UnitId summoner = sim::UnitId::none;
  /// The other team that it fought for at the end, if it did.
  sim::Team converted_to = sim::Team::none;

  /// All damage that the unit is credited with, in thousandths.
  [[nodiscard]] std::int64_t total_dealt() const { return dealt.wide() + excess_dealt; }
  void set_total_dealt(std::int64_t thousandths) {
    dealt = sim::Fixed::thousandths(thousandths);
    excess_dealt = thousandths - dealt.wide();
  }
};

/// The dead of one type and owner that a long battle no longer lists one by one.
struct ForgottenUnits {
  std::string type;
  sim::Team team = sim::Team::none;
  sim::SeatId seat = sim::SeatId::none;
  std::int32_t count = 0;
  /// All damage that they are credited with, in thousandths.
  std::int64_t total_dealt = 0;
};

struct MatchResult {
  std::string id;
  std::uint64_t fingerprint = 0;
  EndReason reason = EndReason::finished;
  /// What went wrong, if anything did.
  std::string message;
  /// The battle's winner, or the team that was left by a surrender or by abandonment.
  sim::Team winner = sim::Team::none;
  sim::Tick last_tick;
  std::uint64_t hash = 0;
  std::uint64_t rules_hash = 0;
  /// Still running unless the reason is `finished`.
  sim::Outcome outcome;
  /// Every unit that was ever in the battle, but for those in `forgotten`.
  std::vector<UnitResult> units;
  /// The results of release 0.1.0 have none, and nor has one whose recording was lost.
  std::optional<std::uint64_t> seed;
  /// These too are missing from those results.
  std::vector<SeatStatus> seats;
  /// Under fog: the hash of each team's view of the last tick.
  std::map<sim::Team, std::uint64_t> view_hashes;
  std::vector<ForgottenUnits> forgotten;
};

}  // namespace phalanx::server
