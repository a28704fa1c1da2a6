#include "store/result_file.hpp"

#include <algorithm>
#include <sstream>

#include "store/layout.hpp"
#include "store/result_json.hpp"

namespace phalanx::server {
namespace {

/// This much of a result nearly always holds its summary.
constexpr std::uint64_t summary_bytes = 4096;

std::string checksum_text(std::string_view bytes) { return sim::hash_text(sim::hash_bytes(bytes)); }

/// Completes a JSON object that lacks its last brace.
std::string with_checksum(std::string_view open_object) {
  return std::string(open_object) + R"(,"checksum":")" + checksum_text(open_object) + R"("})";
}

bool has_its_checksum(std::string_view line) {
  const std::size_t end_bytes = with_checksum("").size();
  return line.size() > end_bytes && line == with_checksum(line.substr(0, line.size() - end_bytes));
}

StoredResult parse_result(const std::string& text, std::string_view id, bool with_units) {
  std::istringstream file(text);
  std::string line;
  const auto next_line = [&] {
    if (!std::getline(file, line)) line.clear();
    return Json::parse(line);
  };
  try {
    const Json summary = next_line();
    StoredResult stored{StoredResult::State::whole, summary_from_json(summary),
                        summary.at("slot").get<std::uint64_t>()};
    bool is_sound = stored.result.id == id;
    // The first release wrote neither key, and damage in one place cannot hide both.
    stored.is_first_format = !summary.contains("checksum") && !summary.contains("units_checksum");
    if (!stored.is_first_format) {
      is_sound = is_sound && has_its_checksum(line) &&
                 (!with_units || summary.at("units_checksum") == checksum_text(text.substr(line.size() + 1)));
    }
    stored.result.fingerprint = summary.at("fingerprint").get<std::uint64_t>();
    if (summary.contains("seed")) stored.result.seed = summary.at("seed").get<std::uint64_t>();
    for (const Json& view : summary.value("view_hashes", Json::array()))
      stored.result.view_hashes[sim::Team{view.at(0).get<std::int32_t>()}] = view.at(1).get<std::uint64_t>();
    const std::size_t units = with_units ? summary.at("units").get<std::size_t>() : 0;
    while (stored.result.units.size() < units) stored.result.units.push_back(unit_from_json(next_line()));
    return is_sound ? std::move(stored) : StoredResult{.state = StoredResult::State::damaged};
  } catch (const std::exception&) {
    return {.state = StoredResult::State::damaged};
  }
}

}  // namespace

std::string result_text(const MatchResult& result, std::uint64_t slot) {
  std::string units;
  for (const UnitResult& unit : result.units) units += json_line(unit_json(unit));
  Json summary = summary_json(result);
  summary["fingerprint"] = result.fingerprint;
  if (result.seed) summary["seed"] = *result.seed;
  for (const auto& [team, hash] : result.view_hashes)
    summary["view_hashes"].push_back(Json::array({sim::number(team), hash}));
  summary["slot"] = slot;
  summary["units"] = result.units.size();
  summary["units_checksum"] = checksum_text(units);
  const std::string line = json_line(summary);
  return with_checksum(line.substr(0, line.rfind('}'))) + '\n' + units;
}

DiskResult<StoredResult> load_result(FileSystem& files, const std::filesystem::path& folder,
                                     std::string_view id, bool with_units) {
  if (!is_valid_match_id(id)) return StoredResult{};
  const auto opened = files.open(layout::file(folder, id, layout::result), OpenMode::read);
  if (opened.error().is_missing()) return StoredResult{};
  if (!opened) return opened.error();
  File& file = **opened;
  auto text = read_range(file, 0, with_units ? file.size() : std::min(file.size(), summary_bytes));
  if (text && text->find('\n') == std::string::npos) text = read_range(file, 0, file.size());
  if (!text) return text.error();
  return parse_result(*text, id, with_units);
}

}  // namespace phalanx::server
