#pragma once

#include <string>
#include <utility>
#include <vector>

#include "recording_file.hpp"
#include "report_table.hpp"

namespace phalanx::tools {

/// What `explain` has to tell.
struct Explanation {
  /// The answer, in a sentence or two.
  std::string summary;
  /// The facts give the same answer to programs.
  Json facts = Json::object();
  /// Each table stands beside its key in JSON.
  std::vector<std::pair<std::string, ReportTable>> tables;
};

/// These play a recording from tick 0, as far as they need to and no further than `until`.
Explanation explain_unit(RecordingFile& recording, sim::UnitId unit, sim::Tick until,
                         const sim::Registry& registry);
Explanation explain_effect(RecordingFile& recording, sim::EffectUid uid, sim::Tick until);

/// Each attribute of a living unit on the recording's tick: its value, its base and each modifier.
ReportTable attributes_of(const RecordingFile& recording, sim::UnitId unit, const sim::Registry& registry);

}  // namespace phalanx::tools
