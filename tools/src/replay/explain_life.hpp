#pragma once

#include <cstdint>
#include <map>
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
  void hear(const sim::Event& event, sim::Tick tick, const Narrator& narrator);
  [[nodiscard]] bool is_dead() const { return death_.has_value(); }

  /// These two take the recording on the story's last tick.
  [[nodiscard]] std::string summary(const RecordingFile& recording, sim::Tick born) const;
  [[nodiscard]] Json facts(const RecordingFile& recording) const;

 private:
  struct Death {
    sim::Tick tick;
    sim::UnitId killer = sim::UnitId::none;
    sim::Demise demise = sim::Demise::killed;
    /// The battle may have forgotten the killer by the story's end.
    std::string killers_name;
  };

  [[nodiscard]] std::string fate(const RecordingFile& recording, const Narrator& narrator) const;

  sim::UnitId unit_;
  sim::UnitId summoner_ = sim::UnitId::none;
  std::string summoners_name_;
  /// This is the last death, unless the unit has risen from it.
  std::optional<Death> death_;
  std::int32_t rises_ = 0;
  sim::Tick last_rose_;
};

/// The charges that each of a unit's abilities has left. It has no rows if none has charges.
ReportTable charges_table(const RecordingFile& recording, sim::UnitId unit);

/// Each unit that one unit has summoned, with the damage that is credited to it. It goes by the events, since
/// a long battle's roster forgets the dead.
class SummonList {
 public:
  explicit SummonList(sim::UnitId summoner) : summoner_(summoner) {}

  /// Takes every tick from the summoner's first.
  void follow(const RecordingFile& recording, const Narrator& narrator);
  [[nodiscard]] ReportTable table(const RecordingFile& recording) const;

 private:
  struct Summon {
    std::string name;
    std::int64_t dealt = 0;
  };

  sim::UnitId summoner_;
  std::map<sim::UnitId, Summon> summons_;
};

}  // namespace phalanx::tools
