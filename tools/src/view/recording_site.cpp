#include "recording_site.hpp"

#include <charconv>
#include <limits>
#include <utility>

#include "static_pages.hpp"
#include "view/json.hpp"

namespace phalanx::tools::view {

RecordingSite::RecordingSite(RecordingFile recording)
    : recording_(std::move(recording)),
      stretch_ticks_(stretch_ticks_for(recording_.playback().state())),
      views_(teams_with_views(recording_.catalog(), recording_->state())),
      manifest_(describe_recording(recording_, stretch_ticks_, views_)),
      cells_(map_cells(recording_)),
      scanner_(recording_.fork()) {}

http::Response RecordingSite::answer(std::string_view path) {
  if (path == "manifest") return {200, manifest_};
  if (path == "cells") return {200, cells_, "application/octet-stream"};
  if (path == "overview") return {200, scanner_.overview().json(recording_.path())};
  for (std::size_t i = 0; i <= views_.size(); ++i) {
    const sim::Team team = i < views_.size() ? views_[i] : sim::Team::none;
    const std::string folder = stretch_folder(team);
    if (path.starts_with(folder)) return answer_stretch(team, path.substr(folder.size()));
  }
  return file_response(viewer_files(), path);
}

/// A stretch stops short at the end or at a fault. The scanner is the one to say which.
http::Response RecordingSite::answer_stretch(sim::Team team, std::string_view number) {
  std::int32_t index = -1;
  const char* const end = std::to_address(number.end());
  if (std::from_chars(std::to_address(number.begin()), end, index).ptr != end || index < 0 ||
      index > std::numeric_limits<std::int32_t>::max() / stretch_ticks_) {
    return text_response(404, "There is no such stretch.");
  }
  const std::scoped_lock lock(recording_mutex_);
  if (const auto stopped = recording_.try_seek(index * stretch_ticks_))
    return text_response(404, stopped->message);
  StretchWriter stretch(team);
  stretch.add(recording_.playback());
  for (std::int32_t i = 1; i < stretch_ticks_ && recording_.playback().step(); ++i)
    stretch.add(recording_.playback());
  if (std::exchange(messages_read_at_bytes_, recording_.bytes()) != recording_.bytes())
    messages_ = proto::read_seat_messages(recording_.source());
  return {200, std::move(stretch).finish(messages_), "application/octet-stream"};
}

}  // namespace phalanx::tools::view
