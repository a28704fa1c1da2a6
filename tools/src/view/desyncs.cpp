#include <fstream>
#include <set>
#include <string>

#include "view/json.hpp"

namespace phalanx::tools::view {
namespace {

constexpr std::size_t max_reports = 256;
constexpr std::uintmax_t max_report_bytes = 1U << 20U;
constexpr int max_report_depth = 8;

/// Gives null if the file is no report.
Json read_report(const std::filesystem::path& path) {
  std::error_code why;
  if (std::filesystem::file_size(path, why) > max_report_bytes || why) return nullptr;
  const auto is_shallow = [](int depth, Json::parse_event_t, Json&) { return depth <= max_report_depth; };
  Json report = Json::parse(std::ifstream(path), is_shallow, false);
  if (!report.is_object() || !report["tick"].is_number_integer() || !report["cells"].is_array())
    return nullptr;
  for (const Json& cell : report["cells"]) {
    if (!cell.is_object()) return nullptr;
  }
  report.erase("commands");  // The recording has them too.
  return report;
}

}  // namespace

Json read_desync_reports(const std::filesystem::path& recording) {
  const std::string prefix = recording.stem().string() + ".desync-";
  std::set<std::filesystem::path> paths;
  std::error_code why;
  std::filesystem::directory_iterator entry(recording.has_parent_path() ? recording.parent_path() : ".", why);
  for (; entry != std::filesystem::directory_iterator() && paths.size() < max_reports; entry.increment(why)) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with(prefix) && name.ends_with(".json")) paths.insert(entry->path());
  }

  Json found{{"reports", Json::array()}, {"unreadable", Json::array()}};
  for (const std::filesystem::path& path : paths) {
    if (const Json report = read_report(path); report.is_null()) {
      found["unreadable"].push_back(path.filename().string());
    } else {
      found["reports"].push_back(report);
    }
  }
  return found;
}

}  // namespace phalanx::tools::view
