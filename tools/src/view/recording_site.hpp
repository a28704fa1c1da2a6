#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/http/http.hpp"
#include "recording_file.hpp"
#include "recording_scanner.hpp"
#include "stretch.hpp"

namespace phalanx::tools::view {

/// The viewer's page, and all that it asks for of one recording.
class RecordingSite {
 public:
  /// The recording stands on tick 0.
  explicit RecordingSite(RecordingFile recording);

  /// The path is relative to the page's folder. Any thread may call it.
  http::Response answer(std::string_view path);
  /// What has been found wrong with the recording so far.
  [[nodiscard]] std::optional<proto::Fault> fault() const { return scanner_.overview().fault; }

 private:
  http::Response answer_stretch(sim::Team team, std::string_view number);

  std::mutex recording_mutex_;
  RecordingFile recording_;
  /// These are read again only when the file has grown.
  std::vector<proto::SeatMessage> messages_;
  std::uint64_t messages_read_at_bytes_ = 0;
  std::int32_t stretch_ticks_;
  std::vector<sim::Team> views_;
  std::string manifest_;
  std::string cells_;
  RecordingScanner scanner_;
};

}  // namespace phalanx::tools::view
