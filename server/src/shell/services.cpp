#include "shell/services.hpp"

#include <fmt/format.h>

#include "disk/files.hpp"
#include "disk/sweep.hpp"

namespace phalanx::server {
namespace {

constexpr std::size_t most_unannounced_results = 8192;

bool may_be_there(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::symlink_status(path, ignored).type() != std::filesystem::file_type::not_found;
}

}  // namespace

bool Services::has_recording(const std::string& id) const { return may_be_there(recording_of(id)); }
bool Services::has_marker(const std::string& id) const {
  return may_be_there(options.replays / (id + ".live"));
}

bool Services::publish(const MatchResult& result) {
  if (const auto put = results.put(result); !put) {
    disk_watch.note_failure(put.error().message, real_time());
    return false;
  }
  metrics.count_ending(result.reason);
  const bool is_fault =
      result.reason == EndReason::broken_invariant || result.reason == EndReason::cannot_resume;
  log.write(is_fault ? LogLevel::error : LogLevel::info, result.id,
            fmt::format("result stored: {} on tick {}{}", end_reason_names.at(sim::index(result.reason)),
                        result.last_tick.count, is_fault ? ": " + result.message : ""));
  const auto announce = [this, result] { options.on_result(result, recording_of(result.id)); };
  if (options.on_result && !announcements.add_below(most_unannounced_results, announce)) {
    log.write(LogLevel::warning, result.id, "the result is not printed, since nobody reads the earlier ones");
  }
  return true;
}

void Services::remove_marker(const std::string& id) {
  if (const auto removed = remove_live_marker(options.replays, id); !removed) {
    disk_watch.note_failure(removed.error().message, real_time());
  }
}

void Services::sweep_folder() {
  const Swept swept =
      sweep(options.replays, options.retention, std::filesystem::file_time_type::clock::now());
  metrics.count_sweep(swept.recordings, swept.bytes_kept);
  if (!swept.outcome) log.write(LogLevel::warning, {}, "retention: " + swept.outcome.error().message);
  if (swept.recordings + swept.results == 0) return;
  log.write(LogLevel::info, {},
            fmt::format("retention removed recordings: {}; results: {}", swept.recordings, swept.results));
}

void Services::stop_background() {
  for (WorkQueue* queue :
       {&snapshots, &lookups, &creations, &recoveries, &endings, &probes, &sweeps, &announcements})
    queue->stop();
  disk.reset();
}

}  // namespace phalanx::server
