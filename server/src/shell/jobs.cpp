#include "shell/jobs.hpp"

#include <fmt/format.h>

#include <exception>

#include "disk/files.hpp"

namespace phalanx::server {
namespace {

template <class Job, class Value>
sim::Result<Value> on_recording(sim::Result<Value> (*work)(const Job&, proto::Source&), const Job& job,
                                const std::filesystem::path& path) {
  try {
    auto recording = proto::FileSource::open(path);
    // A client may be told this, and has no business with our paths.
    if (!recording) return sim::Error{"the recording cannot be opened"};
    return work(job, *recording);
  } catch (const std::exception& error) {
    return sim::Error{error.what()};
  }
}

}  // namespace

sim::Result<Bytes> run_snapshot_job(const SnapshotJob& job, const std::filesystem::path& recording) {
  return on_recording(rebuild_snapshot, job, recording);
}

void run_desync_job(const DesyncJob& job, const std::string& id, Services& services) {
  const std::string name = fmt::format("{}.desync-{}.json", id, job.number);
  const auto report = on_recording(describe_desync, job, services.recording_of(id));
  const sim::Result<> written =
      report ? write_atomically(services.options.replays / name, *report, services.options.fsync)
             : report.error();
  if (report && !written) services.disk_watch.note_failure(written.error().message, real_time());
  services.log.write_rationed(
      Log::Source::clients, LogLevel::warning, id,
      written ? "a desync is described in " + name : "cannot write " + name + ": " + written.error().message);
}

}  // namespace phalanx::server
