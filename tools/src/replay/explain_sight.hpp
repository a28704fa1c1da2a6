#pragma once

#include <map>
#include <optional>
#include <string>

#include "recording_file.hpp"
#include "replay/narrator.hpp"
#include "report_table.hpp"

namespace phalanx::tools {

/// Follows when each team saw one unit come and go. In a team's view it knows of that team alone.
class SightStory {
 public:
  explicit SightStory(sim::UnitId unit) : unit_(unit) {}

  /// Takes every tick from the unit's first.
  void follow(const RecordingFile& recording);

  /// A sentence for each team but the unit's own. It is empty without fog.
  [[nodiscard]] std::string summary(const Narrator& narrator) const;
  [[nodiscard]] const ReportTable& table() const { return table_; }

 private:
  struct Watcher {
    /// The team's sightings have been searched for the unit up to this number.
    sim::Cell searched = 0;
    /// The unit's id in the team's view, or 0. A team that has forgotten it gives it another.
    sim::Cell view_id = 0;
    std::optional<sim::Sighting> status;
    sim::Tick first_seen;
    sim::Tick changed;
  };

  void note(sim::Cell team, Watcher& watcher, const RecordingFile& recording, std::size_t row);

  sim::UnitId unit_;
  std::map<sim::Cell, Watcher> watchers_;
  ReportTable table_{"Who saw it", {{"tick"}, {"team"}, {"view_id"}, {"sight"}, {"x"}, {"y"}}};
};

}  // namespace phalanx::tools
