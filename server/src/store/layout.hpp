#pragma once

#include <filesystem>
#include <string>
#include <string_view>

/// The names in the replays folder. Each file of a match is called its id and one of these suffixes.
namespace phalanx::server::layout {

inline constexpr std::string_view recording = ".phx";
/// The marker is an empty file, which says that the match is unfinished and should be resumed.
inline constexpr std::string_view marker = ".live";
inline constexpr std::string_view result = ".result.jsonl";
/// A desync report has its number between these two.
inline constexpr std::string_view report_start = ".desync-";
inline constexpr std::string_view report_end = ".json";
/// The folder has one such file, which lists the results in the order in which they were stored.
inline constexpr std::string_view results_index = "results.index";

inline std::filesystem::path file(const std::filesystem::path& folder, std::string_view id,
                                  std::string_view suffix) {
  return folder / std::string(id).append(suffix);
}

}  // namespace phalanx::server::layout
