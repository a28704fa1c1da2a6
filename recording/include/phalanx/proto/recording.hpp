#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/sim/battle.hpp"
#include "phalanx/sim/catalog.hpp"

/// What a recording holds. docs/recordings.md specifies the format.
namespace phalanx::proto {

inline constexpr std::uint32_t recording_format = 1;

struct RecordingHeader {
  std::string name;
  std::uint32_t revision = sim::revision;
  std::string hash_scheme{sim::hash_scheme};
  /// `Rules::encoded`.
  std::string rules;
  std::uint64_t rules_hash = 0;
  std::vector<std::string> needs;
  sim::Catalog catalog;
  /// The tables, with no rows.
  sim::State schema;
  /// The encoded set-up document.
  std::string setup;
  /// What the battle ran with, whatever the document says.
  std::uint64_t seed = 0;
  std::vector<std::uint64_t> team_seeds;
  sim::Tick last_tick;
  bool has_deltas = true;
  bool has_events = true;
};

/// Who sent a command, and their number for it. Seat 0 is the scenario.
struct CommandOrigin {
  std::uint32_t seat = 0;
  std::uint64_t sequence = 0;

  friend bool operator==(CommandOrigin, CommandOrigin) = default;
};

struct RecordedCommand {
  sim::Command command;
  CommandOrigin origin;
  sim::Verdict verdict = sim::Verdict::done;

  friend bool operator==(const RecordedCommand&, const RecordedCommand&) = default;
};

struct RecordedEnding {
  /// Still running if the match was ended from outside.
  sim::Outcome outcome;
  std::string reason;
};

/// Where the index chunk that stands before a keyframe begins.
struct KeyframePlace {
  sim::Tick tick;
  std::uint64_t offset = 0;

  friend bool operator==(KeyframePlace, KeyframePlace) = default;
};

/// What the next index chunk lists: the last keyframe, and ever fewer of those before it.
struct KeyframeTrail {
  /// This counts all the keyframes so far.
  std::uint32_t count = 0;
  /// A keyframe is listed if its number, from 0, is the last one's with some of its lowest set bits cleared.
  std::vector<KeyframePlace> places;

  void add(KeyframePlace place);

  friend bool operator==(const KeyframeTrail&, const KeyframeTrail&) = default;
};

enum class FaultKind : std::uint8_t {
  unreadable,
  not_a_recording,
  other_format,        ///< Written by a release whose format this one does not know.
  cut,                 ///< It stops short, and is sound as far as it goes.
  damaged,             ///< A checksum fails, or a chunk makes no sense.
  wrong_hash,          ///< Whole chunks, but a state that does not have its tick's hash.
  wrong_report,        ///< A verdict, an event or the outcome is not what the simulation gives.
  other_revision,      ///< This build's simulation cannot run it again.
  missing_components,  ///< Its rules name a game's own code that is not registered here.
  no_such_tick,
};

inline constexpr std::array<std::string_view, 10> fault_names{
    "unreadable",   "not_a_recording", "other_format",       "cut",         "damaged", "wrong_hash",
    "wrong_report", "other_revision",  "missing_components", "no_such_tick"};

/// Why a recording could not be read or played any further.
struct Fault {
  FaultKind kind = FaultKind::damaged;
  std::string message;
};

}  // namespace phalanx::proto
