#include "match/audience.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phalanx::server {

Member& Audience::add(ClientId client, sim::Team team, Arrival arrival) {
  const Time now = context_->now;
  sweep_at_ = std::min(sweep_at_, now + bounded(context_->limits.idle_time));
  Member member{.id = client,
                .team = team,
                .encoding = arrival.encoding,
                .client_id = arrival.client_id,
                .build = std::move(arrival.build),
                .frames = std::move(arrival.frames),
                .queue = SendQueue(*context_, client),
                .heard_at = now,
                .second_began_at = now};
  return members_.emplace(client, std::move(member)).first->second;
}

Member* Audience::find(ClientId client) {
  const auto found = members_.find(client);
  return found == members_.end() ? nullptr : &found->second;
}

std::size_t Audience::spectators() const {
  return std::ranges::count_if(members_,
                               [](const auto& entry) { return entry.second.team == sim::Team::none; });
}

std::optional<ClientId> Audience::spectator_with(std::uint64_t client_id) const {
  if (client_id == 0) return std::nullopt;
  for (const auto& [client, member] : members_) {
    if (member.team == sim::Team::none && member.client_id == client_id) return client;
  }
  return std::nullopt;
}

void Audience::send(Member& member, Bytes bytes) {
  member.queue.push(std::move(bytes), journal_->committed(), journal_->stored());
  watch_for_overrun(member);
}

void Audience::send_snapshot(Member& member, Bytes bytes) {
  member.queue.allow_for_snapshot(bytes->size());
  send(member, std::move(bytes));
}

void Audience::send_ahead(Member& member, Bytes bytes) {
  member.queue.push_ahead(std::move(bytes));
  watch_for_overrun(member);
}

void Audience::watch_for_overrun(const Member& member) {
  if (member.queue.is_overrun()) sweep_at_ = context_->now;
}

void Audience::release() {
  for (auto& [client, member] : members_) member.queue.release(journal_->stored());
}

void Audience::refuse(ClientId client, const Refusal& refusal) {
  context_->outbox.sends.push_back({client, pack(refusal)});
  context_->outbox.tally.refusals.push_back(reason_name(refusal.reason));
  context_->warn(fmt::format("{} refused: {}", client_name(client), refusal.message));
  close(client);
}

void Audience::close(ClientId client) {
  context_->outbox.closes.push_back(client);
  forget(client);
}

void Audience::close_all(const Bytes& last_words) {
  while (!members_.empty()) {
    const ClientId client = members_.begin()->first;
    if (last_words) context_->outbox.sends.push_back({client, last_words});
    close(client);
  }
}

void Audience::forget(ClientId client) {
  const auto found = members_.find(client);
  if (found == members_.end()) return;
  departures_.push_back({client, found->second.team});
  members_.erase(found);
}

std::optional<Refusal> Audience::objection_to(const Member& member) const {
  const std::chrono::milliseconds patience = context_->limits.idle_time;
  const auto is_long_ago = [&](Time time) { return context_->now >= time + bounded(patience); };
  if (member.queue.is_overrun()) return Refusal{v1::REASON_TOO_SLOW, "the client asks faster than it reads"};
  if (const std::optional<Time> stuck = member.queue.stuck_since(); stuck && is_long_ago(*stuck)) {
    return Refusal{v1::REASON_TOO_SLOW, fmt::format("the client read nothing for {} ms", patience.count())};
  }
  if (is_long_ago(member.heard_at)) {
    return Refusal{v1::REASON_IDLE, fmt::format("the client sent nothing for {} ms", patience.count())};
  }
  return std::nullopt;
}

void Audience::sweep() {
  sweep_at_ = Time::max();
  for (auto next = members_.begin(); next != members_.end();) {
    const Member& member = (next++)->second;
    if (const std::optional<Refusal> refusal = objection_to(member)) {
      refuse(member.id, *refusal);
    } else {
      const Time oldest = std::min(member.heard_at, member.queue.stuck_since().value_or(Time::max()));
      sweep_at_ = std::min(sweep_at_, oldest + bounded(context_->limits.idle_time));
    }
  }
}

std::optional<Time> Audience::sweep_at() const {
  return members_.empty() ? std::nullopt : std::optional(sweep_at_);
}

std::string client_name(ClientId client) {
  return fmt::format("client {}", static_cast<std::uint64_t>(client));
}

std::string seat_name(sim::Team team) {
  return team == sim::Team::none ? "a spectator" : fmt::format("team {}", number(team));
}

}  // namespace phalanx::server
