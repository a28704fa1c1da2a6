#include <exception>

#include "match/live_snapshots.hpp"
#include "match/messages.hpp"
#include "match/past_reader.hpp"
#include "match/played_view.hpp"
#include "phalanx/proto/delta.hpp"

namespace phalanx::server {

sim::Result<Bytes> rebuild_snapshot(const SnapshotJob& job, proto::Source& recording) {
  try {
    if (job.past) {
      job.past->read_up_to(job.tick, recording);
      return Bytes();
    }
    v1::ServerMessage message;
    if (job.live) {
      message = job.live->message;
      *message.mutable_snapshot()->mutable_state() = proto::make_snapshot(*job.live->state);
    } else {
      proto::Playback playback(recording);
      if (!playback.seek(job.tick)) return fault_of(playback);
      const PlayedView seen(playback, job.view);
      message.mutable_snapshot()->set_tick(job.tick.count);
      message.mutable_snapshot()->set_hash(seen.hash());
      *message.mutable_snapshot()->mutable_state() = proto::make_snapshot(seen.state());
    }
    return to_frames(message, job.zstd, job.max_frame_bytes);
  } catch (const std::exception& error) {
    return sim::Error{error.what()};
  }
}

}  // namespace phalanx::server
