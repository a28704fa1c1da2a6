#include "store/retention.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "disk/files.hpp"
#include "store/layout.hpp"

namespace phalanx::server {
namespace {

namespace fs = std::filesystem;

struct MatchFiles {
  std::string id;
  std::vector<fs::path> reports;
  std::uint64_t bytes = 0;
  /// When each was last written.
  std::optional<fs::file_time_type> recording;
  std::optional<fs::file_time_type> result;
};

void add_to_match(const fs::directory_entry& file, std::map<std::string, MatchFiles>& matches) {
  std::error_code gone;
  const std::uint64_t bytes = file.file_size(gone);
  if (gone) return;
  const fs::file_time_type written = file.last_write_time(gone);
  if (gone) return;
  const fs::path stem = file.path().stem();
  const fs::path extension = file.path().extension();
  if (extension == layout::recording) {
    matches[stem].recording = written;
    matches[stem].bytes += bytes;
  } else if (extension == layout::report_end && stem.extension().string().starts_with(layout::report_start)) {
    matches[stem.stem()].reports.push_back(file.path());
    matches[stem.stem()].bytes += bytes;
  } else if (stem.extension().concat(extension.string()) == layout::result) {
    matches[stem.stem()].result = written;
  }
}

class Sweeper {
 public:
  Sweeper(fs::path folder, const Retention& retention, fs::file_time_type now)
      : folder_(std::move(folder)), retention_(retention), now_(now) {}

  SweepReport run() && {
    std::vector<MatchFiles> matches = list();
    std::ranges::stable_sort(matches, {}, &MatchFiles::recording);
    for (const MatchFiles& match : matches) swept_.bytes_kept += match.bytes;
    for (const MatchFiles& match : matches) apply_limits(match);
    return swept_;
  }

 private:
  std::vector<MatchFiles> list() {
    std::map<std::string, MatchFiles> by_id;
    std::error_code why;
    for (fs::directory_iterator entry(folder_, why), end; !why && entry != end; entry.increment(why))
      add_to_match(*entry, by_id);
    if (why) swept_.outcome = disk_error("list", folder_, why.value());
    std::vector<MatchFiles> matches;
    for (auto& [id, match] : by_id) matches.emplace_back(std::move(match)).id = id;
    return matches;
  }

  [[nodiscard]] bool is_past(std::optional<fs::file_time_type> written,
                             std::chrono::milliseconds limit) const {
    return written && limit.count() > 0 && now_ - *written > limit;
  }

  void apply_limits(const MatchFiles& match) {
    const bool is_too_full = retention_.recording_bytes > 0 && swept_.bytes_kept > retention_.recording_bytes;
    const bool drops_recording =
        match.recording && (is_too_full || is_past(match.recording, retention_.recordings_for));
    const bool drops_result = is_past(match.result, retention_.results_for);
    if (!drops_recording && !drops_result) return;

    // Whoever resumes a match takes this lock and then looks for the marker, so the two cannot cross.
    const fs::path recording = layout::file(folder_, match.id, layout::recording);
    const Descriptor held(recording, O_RDWR);
    if (match.recording && !held && errno != ENOENT) swept_.outcome = disk_error("remove", recording);
    if (match.recording && (!held || !held.lock(LOCK_EX | LOCK_NB))) return;
    std::error_code ignored;
    if (fs::symlink_status(layout::file(folder_, match.id, layout::marker), ignored).type() !=
        fs::file_type::not_found)
      return;

    if (drops_result && remove(layout::file(folder_, match.id, layout::result))) ++swept_.results;
    if (!drops_recording) return;
    for (const fs::path& report : match.reports) remove(report);
    if (!remove(recording)) return;
    ++swept_.recordings;
    swept_.bytes_kept -= match.bytes;
  }

  bool remove(const fs::path& file) {
    std::error_code why;
    const bool is_removed = fs::remove(file, why);
    if (why) swept_.outcome = disk_error("remove", file, why.value());
    return is_removed;
  }

  fs::path folder_;
  Retention retention_;
  fs::file_time_type now_;
  SweepReport swept_;
};

}  // namespace

SweepReport sweep(const fs::path& folder, const Retention& retention, fs::file_time_type now) {
  return Sweeper(folder, retention, now).run();
}

}  // namespace phalanx::server
