#include "match/past_reader.hpp"

#include <stdexcept>

namespace phalanx::server {
namespace {

constexpr std::size_t most_stretch_bytes = std::size_t{4} << 20U;

void require_played(bool has_played, const proto::Playback& playback) {
  if (!has_played) throw std::runtime_error(playback.fault().value_or(proto::Fault{}).message);
}

}  // namespace

void PastReader::read_up_to(sim::Tick last, proto::Source& recording) {
  recording_ = &recording;
  proto::Playback& playback = playback_ ? *playback_ : playback_.emplace(static_cast<Source&>(*this));
  if (!deltas_) {
    require_played(playback.seek(start_), playback);
    deltas_.emplace(playback.state());
    stretch_ = {.start = playback.state(), .start_hash = playback.hash()};
  }
  for (std::size_t bytes = 0; playback.tick() < last && bytes < most_stretch_bytes;) {
    require_played(playback.step(), playback);
    PastTick& tick = stretch_.ticks.emplace_back();
    tick.report.events.assign(playback.events().begin(), playback.events().end());
    tick.delta = deltas_->advance(playback.state());
    tick.hash = playback.hash();
    bytes += tick.delta.size() + playback.events().size_bytes() + playback.commands().size_bytes();
    for (const proto::RecordedCommand& recorded : playback.commands()) {
      tick.input.commands.push_back(recorded.command);
      tick.input.origins.push_back(recorded.origin);
      tick.report.verdicts.push_back(recorded.verdict);
      bytes += std::span(recorded.command.units).size_bytes();
    }
  }
}

}  // namespace phalanx::server
