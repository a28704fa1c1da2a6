#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "json.hpp"
#include "phalanx/proto/delta.hpp"
#include "phalanx/proto/seat_messages.hpp"
#include "viewpoint.hpp"

namespace phalanx::tools::view {

inline constexpr std::array<std::string_view, 12> event_fields{"tick",   "kind",   "cause",   "source",
                                                               "target", "effect", "uid",     "subject",
                                                               "amount", "raw",    "reacted", "absorbed"};

/// A span is the ticks through which an effect instance was held with the same stacks and flags.
inline constexpr std::array<std::string_view, 8> span_fields{"holder", "effect", "uid",   "source",
                                                             "stacks", "flags",  "first", "last"};

/// Fewer ticks for a larger battle, so that any stretch loads quickly.
std::int32_t stretch_ticks_for(const sim::State& state);

/// Packs consecutive ticks, so that the page can play them knowing no others.
///
/// A stretch is the length of a JSON head, the head, and then blocks whose lengths the head gives: a delta
/// for each tick, of which the first is a snapshot, then the events, then the spans. Every number outside the
/// head is a zigzag varint. A delta is, for each table that changed, its position, its predictions as one
/// list, and then the six other lists of its `TableDelta`, each list after its count.
class StretchWriter {
 public:
  /// With a team, the stretch is of its view.
  explicit StretchWriter(sim::Team team) : seen_(team) {}

  /// Takes the tick on which the playback stands.
  void add(const proto::Playback& playback);
  /// Of the recording's messages it keeps those of its own ticks.
  [[nodiscard]] std::string finish(std::span<const proto::SeatMessage> messages) &&;

 private:
  /// The fields of a span up to `flags`, and then `first`.
  using OpenSpan = std::array<sim::Cell, 7>;

  void add_delta(const sim::State& state);
  void add_the_met(const sim::State& state);
  void add_health(const sim::State& state);
  void add_spans(const sim::State& state);
  void close_span(const OpenSpan& span, std::int32_t last);

  Viewpoint seen_;
  std::int32_t tick_ = 0;
  std::optional<proto::DeltaEncoder> encoder_;
  std::vector<std::string> hashes_;
  std::vector<std::size_t> delta_bytes_;
  /// In a team's view: by team, the health in sight on each tick.
  std::map<std::string, std::vector<std::int64_t>> health_;
  /// In a team's view: the id, type, team and true id of each unit that any tick lists. The log runs ahead of
  /// the playhead, and no event announces the enemies that it will name.
  std::vector<std::array<sim::Cell, 4>> met_;
  Json commands_ = Json::array();
  std::string deltas_;
  std::string events_;
  std::string spans_;
  std::vector<OpenSpan> open_spans_;
};

/// Where the page finds a stretch: "stretch/3", or "team/2/stretch/3".
std::string stretch_folder(sim::Team team);

}  // namespace phalanx::tools::view
