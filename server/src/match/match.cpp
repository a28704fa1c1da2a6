#include "phalanx/server/match.hpp"

#include "match/logic.hpp"
#include "phalanx/proto/playback.hpp"

namespace phalanx::server {

sim::Result<Match> Match::create(content::Scenario scenario, const MatchOptions& options,
                                 proto::Sink& recording) {
  try {
    sim::Battle battle(scenario.rules, scenario.setup);
    auto recorder = proto::Recorder::start(
        recording, proto::describe_battle(scenario.name, battle, scenario.setup_document, scenario.setup),
        battle);
    if (!recorder) return recorder.error();
    return Match(
        std::make_unique<Logic>(std::move(scenario), options, std::move(battle), *std::move(recorder)));
  } catch (const std::exception& error) {
    return sim::Error{error.what()};
  }
}

Match::Match(std::unique_ptr<Logic> logic) : logic_(std::move(logic)) {}
Match::Match(Match&& other) noexcept = default;
Match& Match::operator=(Match&& other) noexcept = default;
Match::~Match() = default;

void Match::join(ClientId client, Arrival arrival, Time now) {
  logic_->guarded(now, [&] { logic_->join(client, std::move(arrival)); });
}

void Match::receive(ClientId client, std::string_view bytes, Time now) {
  logic_->guarded(now, [&] { logic_->receive(client, bytes); });
}

void Match::sent(ClientId client, std::size_t bytes, Time now) {
  logic_->guarded(now, [&] { logic_->sent(client, bytes); });
}

void Match::deliver(const SnapshotJob& job, const sim::Result<Bytes>& snapshot, Time now) {
  logic_->guarded(now, [&] { logic_->deliver(job, snapshot); });
}

void Match::leave(ClientId client, Time now) {
  logic_->guarded(now, [&] { logic_->leave(client); });
}

void Match::advance(Time now) {
  logic_->guarded(now, [&] { logic_->advance(); });
}

void Match::stop(Time now) {
  logic_->guarded(now, [&] { logic_->abandon(EndReason::server_stopped, {}); });
}

Outbox Match::take_outbox() { return logic_->take_outbox(); }
std::optional<Time> Match::wake_at() const { return logic_->wake_at(); }
bool Match::is_done() const { return logic_->is_done(); }

sim::Result<Bytes> rebuild_snapshot(const SnapshotJob& job, proto::Source& recording) {
  try {
    proto::Playback playback(recording);
    if (!playback.seek(job.tick)) return sim::Error{playback.fault().value_or(proto::Fault{}).message};
    return pack_snapshot(job.tick, playback.hash(), playback.state(), job.zstd, job.max_frame_bytes);
  } catch (const std::exception& error) {
    return sim::Error{error.what()};
  }
}

}  // namespace phalanx::server
