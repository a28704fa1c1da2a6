#pragma once

#include <optional>
#include <string>

#include "recording_file.hpp"
#include "replay/narrator.hpp"
#include "report_table.hpp"

namespace phalanx::tools {

/// Follows how one unit comes, dies and rises, and tells what it has become.
class LifeStory {
 public:
  explicit LifeStory(sim::UnitId unit) : unit_(unit) {}

  /// Takes each event that befalls the unit.
  void hear(const sim::Event& event, sim::Tick tick);
  [[nodiscard]] bool is_dead() const { return death_.has_value(); }

  /// These two take the recording on the story's last tick.
  [[nodiscard]] std::string summary(const RecordingFile& recording, sim::Tick born) const;
  [[nodiscard]] Json facts(const RecordingFile& recording) const;

 private:
  struct Death {
    sim::Tick tick;
    sim::UnitId killer = sim::UnitId::none;
    sim::Demise demise = sim::Demise::killed;
  };

  [[nodiscard]] std::string fate(const RecordingFile& recording, const Narrator& narrator) const;

  sim::UnitId unit_;
  sim::UnitId summoner_ = sim::UnitId::none;
  /// This is the last death, unless the unit has risen from it.
  std::optional<Death> death_;
  std::int32_t rises_ = 0;
  sim::Tick last_rose_;
};

/// The charges that each of a unit's abilities has left. It has no rows if none has charges.
ReportTable charges_table(const RecordingFile& recording, sim::UnitId unit);

/// Each unit that this one has summoned, with the damage that is credited to it.
ReportTable summons_table(const RecordingFile& recording, sim::UnitId unit);

}  // namespace phalanx::tools
