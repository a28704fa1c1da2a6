#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "phalanx/proto/recording.hpp"
#include "recording_file.hpp"

namespace phalanx::tools::view {

using Json = nlohmann::json;

/// A file's name need not be UTF-8.
inline std::string json_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline Json fault_json(const std::optional<proto::Fault>& fault) {
  if (!fault) return nullptr;
  return {{"kind", proto::fault_names.at(sim::index(fault->kind))}, {"message", fault->message}};
}

/// The reports `NAME.desync-N.json` beside `NAME.phx`, as `reports`, and as `unreadable` the names of such
/// files that are no report.
Json read_desync_reports(const std::filesystem::path& recording);

/// What never changes about a recording, as JSON: its tables, its zones, and the names behind every id and
/// enum. `Manifest` in the page's types.d.ts describes it. `views` are the teams whose views the page can
/// have.
std::string describe_recording(const RecordingFile& recording, std::int32_t stretch_ticks,
                               const std::vector<sim::Team>& views);

/// One byte for each cell as the battle begins, row by row. There are none on an open field.
std::string map_cells(const RecordingFile& recording);

}  // namespace phalanx::tools::view
