#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "recording_file.hpp"

namespace phalanx::tools::view {

struct ExportedPage {
  std::string html;
  std::int32_t last = 0;
  /// What ended it early, other than a cut. The page says so too.
  std::optional<proto::Fault> fault;
};

/// One HTML file with the viewer, and the ticks from where the recording stands to `last` or the end. It is
/// an error if that would pass `max_mib`. Under fog it also has the view of `team`, or with none of every
/// team.
sim::Result<ExportedPage> export_page(RecordingFile& recording, std::int32_t last, std::size_t max_mib,
                                      sim::Team team);

}  // namespace phalanx::tools::view
