#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "recording_file.hpp"
#include "report_table.hpp"

namespace phalanx::tools {

/// A unit's overrides as their designer wrote them. They come from the recorded rules, which need not
/// compile.
class WrittenConduct {
 public:
  WrittenConduct() = default;
  /// The unit is alive on the recording's tick.
  WrittenConduct(const RecordingFile& recording, sim::UnitId unit);

  /// Says when the override in this place holds, as in ", since holder.hp < 10". It is empty if it always
  /// does.
  [[nodiscard]] std::string condition_of(std::int32_t place) const;
  /// Each override, and whether it is in force on the recording's tick.
  [[nodiscard]] ReportTable table(const RecordingFile& recording, sim::UnitId unit) const;

 private:
  /// The key of each is its name, if it has one.
  std::vector<sim::Node> rules_;
};

/// The orders that a unit has yet to carry out on the recording's tick.
ReportTable queue_table(const RecordingFile& recording, sim::UnitId unit);

}  // namespace phalanx::tools
