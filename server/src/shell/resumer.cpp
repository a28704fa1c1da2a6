#include "shell/resumer.hpp"

#include <fmt/format.h>

#include <exception>
#include <utility>

#include "disk/files.hpp"
#include "shell/founding.hpp"

namespace phalanx::server {
namespace {

constexpr std::chrono::milliseconds time_between_rounds{250};
/// A fleet that shares a folder has many matches elsewhere.
constexpr std::chrono::milliseconds time_for_each_try{1};
constexpr std::chrono::seconds least_time_between_listings{1};
/// A folder that has grown large is listed less often, so that listing stays at this share of a core.
constexpr int pause_to_listing_time = 200;
/// Its true rate shows in the measurements once it runs.
constexpr double assumed_ticks_a_second = 30;

}  // namespace

void Resumer::expect(const std::vector<std::string>& ids) {
  for (const std::string& id : ids) {
    if (is_valid_match_id(id) && !services_->directory.claim(id)) expected_.push_back(id);
  }
}

void Resumer::fall_back_on(MatchSpec spec) {
  const std::string id = spec.id;
  fallbacks_.emplace(id, std::move(spec));
}

void Resumer::poll(Time now) {
  if (now < next_round_ || !services_->recoveries.is_idle()) return;
  const auto others = static_cast<std::int64_t>(services_->directory.totals().elsewhere);
  next_round_ = now + std::max(time_between_rounds, others * time_for_each_try);
  services_->recoveries.add([this] { look_around(); });
}

void Resumer::look_around() {
  const Time began = real_time();
  if (began >= next_listing_ && services_->stage == Stage::serving) {
    const auto ids = list_live_markers(services_->options.replays);
    const Time now = real_time();
    next_listing_ =
        now + std::max<Time::duration>(least_time_between_listings, (now - began) * pause_to_listing_time);
    if (ids) expect(*ids);
    if (!ids) services_->disk_watch.note_failure(ids.error().message, now);
  }
  for (const auto& ids : {services_->directory.ids_elsewhere(), std::exchange(expected_, {})}) {
    for (const std::string& id : ids) services_->recoveries.add([this, id] { attempt(id); });
  }
}

void Resumer::attempt(const std::string& id) {
  Outcome outcome = Outcome::try_later;
  try {
    if (services_->stage == Stage::serving && services_->takes_matches_over) outcome = take_over(id);
  } catch (const std::exception& error) {
    outcome = postpone(id, error.what());
  }
  if (outcome == Outcome::try_later) {
    services_->directory.set_state(id, Directory::State::elsewhere);
    return;
  }
  std::optional<MatchSpec> fallback = take_fallback(id);
  if (outcome == Outcome::never_created && fallback) {
    const Creation creation = found_match(*std::move(fallback), Founder::command_line, *services_, *crew_);
    if (creation.kind != Creation::Kind::created) services_->log.write(LogLevel::error, id, creation.message);
  } else if (outcome != Outcome::launched) {
    services_->directory.release(id);
  }
}

// The marker is checked with the recording in hand, since its last owner may have just finished the match.
Resumer::Outcome Resumer::take_over(const std::string& id) {
  const std::filesystem::path path = services_->recording_of(id);
  OpenedJournal opened = services_->disk->adopt(path);
  if (opened.failure == OpenFailure::missing) {
    if (!services_->has_marker(id)) return Outcome::finished;
    // Holding an empty recording keeps out a process that is just now creating this match.
    opened = services_->disk->create(path);
  }
  if (opened.failure == OpenFailure::other) return postpone(id, opened.message);
  if (!opened.file) return Outcome::try_later;
  if (!services_->has_marker(id)) return Outcome::finished;
  services_->directory.set_state(id, Directory::State::claimed);
  return resume(id, *std::move(opened.file));
}

Resumer::Outcome Resumer::resume(const std::string& id, JournalFile journal) {
  auto recording = proto::FileSource::open(services_->recording_of(id));
  if (!recording) return postpone(id, recording.error().message);
  const ServerOptions& options = services_->options;
  Resumed resumed = Match::resume(*recording, options.registry, options.limits, real_time());
  if (resumed.error) return postpone(id, resumed.error->message);
  if (resumed.lost) return give_up(id, *std::move(resumed.lost));
  if (!resumed.match) return clear_away(id);

  const MatchView view = resumed.match->view();
  if (view.id != id) {
    return give_up(id, {.reason = EndReason::cannot_resume,
                        .message = "the recording is that of the match " + sim::quote(view.id)});
  }
  if (const auto cut = journal.truncate(resumed.sound_bytes); !cut) return postpone(id, cut.error().message);
  services_->metrics.count_resumed();
  services_->log.write(LogLevel::info, id, fmt::format("taken over on tick {}", view.tick.count));
  crew_->launch(crew_->reserve(Load::work_of_match(view.units, assumed_ticks_a_second), true),
                *std::move(resumed.match), std::move(journal), true);
  return Outcome::launched;
}

// A result that was stored before the crash is the true one, and stays.
Resumer::Outcome Resumer::give_up(const std::string& id, MatchResult lost) {
  const auto earlier = services_->results.get(id);
  if (!earlier) return postpone(id, earlier.error().message);
  lost.id = id;
  if (!services_->publish(earlier->value_or(lost))) return Outcome::try_later;
  services_->remove_marker(id);
  return Outcome::finished;
}

Resumer::Outcome Resumer::clear_away(const std::string& id) {
  services_->remove_marker(id);
  std::error_code error;
  std::filesystem::remove(services_->recording_of(id), error);
  return error ? postpone(id, error.message()) : Outcome::never_created;
}

Resumer::Outcome Resumer::postpone(const std::string& id, const std::string& why) {
  services_->log.write_rationed(Log::Source::strangers, LogLevel::error, id, "cannot be resumed yet: " + why);
  return Outcome::try_later;
}

std::optional<MatchSpec> Resumer::take_fallback(const std::string& id) {
  const std::scoped_lock lock(fallbacks_mutex_);
  const auto found = fallbacks_.extract(id);
  if (!found) return std::nullopt;
  return std::move(found.mapped());
}

}  // namespace phalanx::server
