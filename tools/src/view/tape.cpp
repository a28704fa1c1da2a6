#include "tape.hpp"

#include <string>
#include <utility>

namespace phalanx::tools::view {
namespace {

std::uint64_t identity_of(const proto::RecordingHeader& header) {
  return sim::hash_bytes(header.rules + header.setup + std::to_string(header.seed) + "/" +
                         std::to_string(header.revision));
}

}  // namespace

Tape Tape::fork() const {
  Tape other(path_, *registry_);
  other.identity_ = identity_;
  return other;
}

bool Tape::has_changed_size() const {
  std::error_code missing;
  const std::uintmax_t size = std::filesystem::file_size(path_, missing);
  return !source_ || (!missing && size != source_->size());
}

std::optional<proto::Fault> Tape::reopen() {
  auto opened = proto::FileSource::open(path_);
  if (!opened) return proto::Fault{proto::FaultKind::unreadable, opened.error().message};
  auto source = std::make_unique<proto::FileSource>(*std::move(opened));
  auto playback = std::make_unique<proto::Playback>(*source, *registry_);
  if (playback->header() == nullptr) return playback->fault();

  const std::uint64_t identity = identity_of(*playback->header());
  if (identity != identity_.value_or(identity))
    return proto::Fault{proto::FaultKind::unreadable, "another match has been recorded over this one"};
  identity_ = identity;
  playback_ = std::move(playback);
  source_ = std::move(source);
  return std::nullopt;
}

std::optional<proto::Fault> Tape::seek(std::int32_t tick) {
  if (has_changed_size()) {
    if (auto fault = reopen()) return fault;
  }
  return playback_->seek({tick}) ? std::nullopt : playback_->fault();
}

std::optional<std::int32_t> Tape::find_last_tick() {
  if (seek(0) || !playback_->seek_last_keyframe()) return std::nullopt;
  std::int32_t last = playback_->tick().count;
  while (playback_->step()) last = playback_->tick().count;
  return last;
}

bool Tape::is_marked_running() const {
  std::error_code unknown;
  return std::filesystem::exists(std::filesystem::path(path_).replace_extension(".live"), unknown);
}

bool Tape::gives_events() const {
  return header().has_events ||
         (header().revision == sim::revision && header().hash_scheme == sim::hash_scheme &&
          registry_->lacks(header().needs).empty());
}

}  // namespace phalanx::tools::view
