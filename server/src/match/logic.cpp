#include "match/logic.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phalanx::server {

Match::Logic::Logic(content::Scenario scenario, const MatchOptions& options, sim::Battle battle,
                    proto::Recorder recorder)
    : scenario_(std::move(scenario)),
      options_(options),
      battle_(std::move(battle)),
      recorder_(std::move(recorder)),
      deltas_(battle_.state()),
      tick_(battle_.tick()),
      hash_(battle_.hash()),
      audience_(outbox_, options.limits.max_send_queue_bytes),
      seats_(battle_, options.limits.max_commands_per_tick) {}

std::optional<Time> Match::Logic::wake_at() const {
  if (is_done()) return std::nullopt;
  if (is_over_) return last_progress_at_ + options_.limits.linger_time;
  if (!started_at_) return has_enough_clients() ? std::optional(now_) : std::nullopt;
  const double ticks_per_second = scenario_.rules->catalog.tick_rate * options_.speed;
  const std::chrono::duration<double> since_start((tick_.count + 1) / ticks_per_second);
  return *started_at_ + std::chrono::round<Time::duration>(since_start);
}

bool Match::Logic::has_enough_clients() const {
  return audience_.size() >= options_.wait_for_clients.value_or(seats_.size());
}

void Match::Logic::advance() {
  const std::optional<Time> due = wake_at();
  if (!due || now_ < *due) return;
  if (is_over_) {
    audience_.close_all();
    return;
  }
  if (started_at_) {
    run_tick();
  } else {
    started_at_ = now_;
    note("started");
  }
  if (battle_.is_over()) end(EndReason::finished, {});
}

void Match::Logic::run_tick() {
  const TickInput input = seats_.take_input(scenario_.commands_at(tick_ + 1));
  const sim::TickReport& report = battle_.step(input.commands);
  const std::uint64_t hash = battle_.hash();
  const v1::Delta& delta = deltas_.advance(battle_.state());
  if (!is_written(recorder_.record(battle_, input.commands, report, {input.origins, &delta, hash}))) return;

  tick_ = battle_.tick();
  hash_ = hash;
  snapshots_ = {};
  TickPacker packer({tick_, hash_, &input, &report, &delta}, options_.limits.max_server_frame_bytes);
  audience_.broadcast([&](Encoding encoding) { return packer.packed(encoding); });
}

void Match::Logic::end(EndReason reason, std::string message) {
  if (std::exchange(is_over_, true)) return;
  last_progress_at_ = now_;
  const bool finished = reason == EndReason::finished;
  MatchResult& result =
      outbox_.result.emplace(MatchResult{scenario_.name, reason, std::move(message), tick_, hash_,
                                         finished ? battle_.outcome() : sim::Outcome{}});
  const auto written =
      recorder_.finish(result.outcome, finished ? "" : end_reason_names.at(sim::index(reason)));
  if (!written && reason != EndReason::broken_invariant) {
    result.reason = EndReason::recording_failed;
    result.message = written.error().message;
  }
  note(fmt::format("ended on tick {}: {}{}{}", tick_.count, end_reason_names.at(sim::index(result.reason)),
                   result.message.empty() ? "" : ": ", result.message),
       !result.message.empty());
  audience_.broadcast([bytes = pack(result)](Encoding /*encoding*/) { return bytes; });
}

void Match::Logic::abandon(EndReason reason, std::string message) {
  try {
    end(reason, std::move(message));
  } catch (const std::exception& error) {
    note(fmt::format("could not end in good order: {}", error.what()), true);
  }
  audience_.close_all();
}

bool Match::Logic::is_written(const sim::Result<>& written) {
  if (!written) abandon(EndReason::recording_failed, written.error().message);
  return static_cast<bool>(written);
}

void Match::Logic::sent(ClientId client, std::size_t bytes) {
  Member* member = audience_.find(client);
  if (member == nullptr) return;
  member->queued_bytes -= std::min(bytes, member->queued_bytes);
  last_progress_at_ = now_;
}

void Match::Logic::leave(ClientId client) {
  if (audience_.find(client) == nullptr) return;
  audience_.forget(client);
  note(client_name(client) + " left");
}

}  // namespace phalanx::server
