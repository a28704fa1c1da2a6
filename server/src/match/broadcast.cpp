#include "match/broadcast.hpp"

#include <algorithm>

#include "phalanx/sim/limits.hpp"

namespace phalanx::server {
namespace {

std::int32_t delay_in_ticks(const Simulation& simulation) {
  if (!simulation.keeps_secrets()) return 0;
  const auto delay =
      std::chrono::ceil<std::chrono::milliseconds>(clamp_wait(simulation.spec().policy.spectator_delay));
  const std::int64_t ticks = (delay.count() * simulation.rules().catalog.tick_rate + 999) / 1000;
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(ticks, 0, sim::limits::max_ticks));
}

/// Every client knows to wait for the snapshot of tick 0 after this.
Bytes empty_deployment() {
  v1::ServerMessage message;
  message.mutable_deployment();
  return to_frames(message);
}

}  // namespace

Broadcast::Broadcast(Context& context, Journal& journal, Clients& clients, Simulation& simulation,
                     const CommandLog& commands)
    : context_(&context),
      clients_(&clients),
      simulation_(&simulation),
      delay_ticks_(delay_in_ticks(simulation)) {
  const auto open = [&](sim::Team view, const Feed& feed, std::int32_t delay_ticks) {
    channels_.try_emplace(view, context, clients, simulation, commands, feed, view, delay_ticks);
  };
  if (delay_ticks_ > 0) delayed_ = std::make_unique<DelayedFeed>(context, journal);
  open(sim::Team::none, delayed_ ? static_cast<const Feed&>(*delayed_) : simulation, delay_ticks_);
  for (const sim::Team team : simulation.viewers())
    open(team, views_.try_emplace(team, simulation, team).first->second, 0);
}

sim::Tick Broadcast::due_tick() const {
  return simulation_->tick() + (result_ != nullptr ? 0 : -delay_ticks_);
}

sim::Tick Broadcast::shown_tick(sim::Team view) const {
  if (!is_delayed(view)) return simulation_->tick();
  return shows_delayed_ ? delayed_->tick() : sim::Tick{-1};
}

sim::Tick Broadcast::last_sent_to(const Client& client) const {
  const sim::Tick shown = shown_tick(client.view);
  return shown.count < 0 ? shown : channels_.at(client.view).last_sent_to(client);
}

std::optional<Time> Broadcast::can_welcome_at(sim::Team view) const {
  if (is_delayed(view) && !shows_delayed_)
    return due_tick().count < 0 ? std::optional(context_->now) : std::nullopt;
  return result_ != nullptr ? context_->now : channels_.at(view).snapshot_available_at();
}

void Broadcast::welcome(Client& client, std::uint64_t last_judged_sequence, const Bytes& deployment) {
  if (client.view != sim::Team::none) views_.at(client.view).wake();
  const bool is_early = !deployment && shown_tick(client.view).count < 0;
  channels_.at(client.view).welcome(client, last_judged_sequence, is_early ? empty_deployment() : deployment);
}

void Broadcast::send_snapshot_to_all() {
  for (auto& [team, feed] : views_) {
    feed.sleep();
    if (channels_.at(team).has_clients()) feed.wake();
  }
  for (auto& [view, channel] : channels_) {
    if (!is_delayed(view)) channel.send_snapshot_to_all();
  }
}

void Broadcast::send_tick(const TickContent& content) {
  if (!delayed_) channels_.at(sim::Team::none).send_tick(content);
  for (auto& [team, feed] : views_) {
    Channel& channel = channels_.at(team);
    if (channel.has_clients()) {
      channel.send_tick(feed.advance(content));
    } else {
      feed.sleep();
      channel.forget();
    }
  }
}

void Broadcast::send_delayed() {
  if (!delayed_) return;
  Channel& channel = channels_.at(sim::Team::none);
  if (!channel.has_clients() && !clients_->awaited_views().contains(sim::Team::none)) {
    if (!delayed_->sleep()) return;
    shows_delayed_ = false;
    channel.forget();
    return;
  }
  const sim::Tick due = due_tick();
  if (due.count < 0) return;
  if (delayed_->has_state() && !std::exchange(shows_delayed_, true)) channel.send_snapshot_to_all();
  // After the end all the ticks are due at once, and the fastest reader sets their pace.
  while (delayed_->has_next() && delayed_->tick() < due && (result_ == nullptr || !channel.is_full()))
    channel.send_tick(delayed_->advance());
  if (result_ != nullptr && shows_delayed_ && delayed_->tick() == due)
    channel.send_end(Phase::over, *result_);
  // Those who have been waiting for tick 0 are shown the battle from there.
  delayed_->read_ahead(channel.has_clients() ? sim::Tick{} : due, simulation_->tick());
}

void Broadcast::deliver(const SnapshotJob& job, const sim::Result<Bytes>& frames) {
  if (job.live) {
    channels_.at(job.view).deliver(*job.live, frames);
    return;
  }
  if (frames) {
    delayed_->deliver();
    return;
  }
  context_->warn(frames.error().message);
  delayed_->give_up();
  shows_delayed_ = false;
  channels_.at(sim::Team::none).forget();
  clients_->refuse_view(
      sim::Team::none, reject(v1::REASON_NO_SNAPSHOT, "the server cannot read the recording just now", true));
}

void Broadcast::flush_rate_groups() {
  for (auto& [view, channel] : channels_) channel.flush_rate_groups();
}

bool Broadcast::announce(Phase phase) {
  if (std::exchange(announced_, phase) == phase) return false;
  for (auto& [view, channel] : channels_) {
    if (phase != Phase::over || !is_delayed(view)) channel.announce(phase);
  }
  return true;
}

void Broadcast::send_end(Phase phase, const MatchResult& result) {
  result_ = &result;
  for (auto& [view, channel] : channels_) {
    if (!is_delayed(view)) channel.send_end(phase, result);
  }
}

void Broadcast::on_sent(ClientId id, std::size_t bytes) {
  if (Client* client = clients_->find(id)) channels_.at(client->view).on_sent(*client, bytes);
}

std::optional<Time> Broadcast::skips_due_at() const {
  std::optional<Time> earliest;
  for (const auto& [view, channel] : channels_) {
    if (const std::optional<Time> at = channel.skips_due_at())
      earliest = std::min(earliest.value_or(*at), *at);
  }
  return earliest;
}

void Broadcast::skip_those_due() {
  for (auto& [view, channel] : channels_) {
    if (channel.skips_due_at().value_or(Time::max()) <= context_->now) channel.skip_those_due();
  }
}

}  // namespace phalanx::server
