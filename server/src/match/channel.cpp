#include "match/channel.hpp"

#include <algorithm>

#include "match/words.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/proto/convert_options.hpp"

namespace phalanx::server {
namespace {

bool is_in_group(const Client& client, std::int32_t every_ticks) {
  return client.is_in_rate_group && client.encoding.every_ticks == every_ticks;
}

bool wants_events(Clients& clients, sim::Team view, std::int32_t every_ticks) {
  return std::ranges::any_of(clients.watching(view), [&](const Client& client) {
    return is_in_group(client, every_ticks) && client.encoding.events;
  });
}

void describe_seats(const Simulation& simulation, v1::Welcome& welcome) {
  const MatchSpec& spec = simulation.spec();
  proto::add_metas(spec.meta, *welcome.mutable_meta());
  for (const sim::SeatSetup& seat : simulation.seats()) {
    v1::SeatInfo& info = *welcome.add_seats();
    info.set_number(number(seat.id));
    info.set_team(number(seat.team));
    info.set_computer(seat.player == sim::Player::computer);
    if (const auto meta = spec.seat_meta.find(seat.id); meta != spec.seat_meta.end())
      proto::add_metas(meta->second, *info.mutable_meta());
  }
}

}  // namespace

Bytes Channel::encode_welcome(const Client& client, std::uint64_t last_judged_sequence) const {
  const Limits& limits = context_->limits;
  v1::ServerMessage message;
  v1::Welcome& welcome = *message.mutable_welcome();
  welcome.set_match(simulation_->spec().id);
  welcome.set_team(number(client.team));
  welcome.set_seat(number(client.seat));
  welcome.set_view(number(view_));
  welcome.set_delay_ticks(delay_ticks_);
  describe_seats(*simulation_, welcome);
  *welcome.mutable_catalog() = proto::to_proto(simulation_->rules().catalog);
  *welcome.mutable_schema() = proto::schema_of(simulation_->state());
  *welcome.mutable_facts() = proto::to_proto(simulation_->facts());
  welcome.set_rules(simulation_->rules().encoded);
  welcome.set_rules_hash(simulation_->rules().hash);
  welcome.set_last_sequence(commands_->last_sequence(client.seat));
  commands_->list_after_sequence(client.seat, last_judged_sequence, simulation_->tick() + 1,
                                 *welcome.mutable_fates());
  welcome.set_max_commands_per_tick(limits.max_commands_per_tick);
  welcome.set_max_unjudged_commands(limits.max_unjudged_commands);
  welcome.set_max_messages_per_second(limits.max_messages_per_second);
  welcome.set_max_say_bytes(limits.max_say_bytes);
  welcome.set_max_group_units(largest_group(limits));
  welcome.set_idle_timeout_ms(to_wire(limits.idle_time));
  return clients_->frames_for(client, message);
}

void Channel::welcome(Client& client, std::uint64_t last_judged_sequence, const Bytes& deployment) {
  Bytes own;
  Bytes& frames =
      client.seat == sim::SeatId::none ? spectator_welcomes_.at(client.encoding.zstd ? 1 : 0) : own;
  if (!frames) frames = encode_welcome(client, last_judged_sequence);
  clients_->send_snapshot(
      client, deployment ? std::make_shared<Bytes>(deployment) : snapshots_.for_joining(client), frames);
  clients_->send(client, to_frames(announced_));
  if (end_) clients_->send(client, end_);
  client.verified_tick = feed_->tick();
}

bool Channel::is_full() const {
  return has_clients() && std::ranges::all_of(clients_->watching(view_), [](const Client& client) {
           return client.left_behind_at || client.queue.is_full();
         });
}

sim::Tick Channel::last_sent_to(const Client& client) const {
  if (client.left_behind_at) return *client.left_behind_at;
  const auto group = groups_by_rate_.find(client.encoding.every_ticks);
  return client.is_in_rate_group && group != groups_by_rate_.end() ? group->second.base : feed_->tick();
}

void Channel::forget() {
  snapshots_.forget();
  groups_by_rate_.clear();
}

void Channel::send_snapshot_to_all() {
  snapshots_.forget();
  for (Client& client : clients_->watching(view_))
    clients_->send_snapshot(client, snapshots_.for_joining(client));
}

void Channel::send_tick(const TickContent& content) {
  snapshots_.forget();
  const sim::Tick tick = feed_->tick();
  const sim::Tick base = tick + -1;
  const std::vector<sim::Event>& events = content.report->events;
  std::string commands;
  add_commands(commands, content);
  TickEncoder encoder({feed_->hash(), commands, tick, base, content.delta, events},
                      context_->limits.max_server_frame_bytes);
  for (Client& client : clients_->watching(view_)) {
    if (!client.is_in_rate_group) send_to(client, encoder, base);
  }

  drop_empty_rate_groups();
  for (auto& [every_ticks, group] : groups_by_rate_) {
    add_commands(group.commands, content, tick);
    if (wants_events(*clients_, view_, every_ticks))
      group.events.insert(group.events.end(), events.begin(), events.end());
    if (tick.count % every_ticks == 0) flush(every_ticks, group);
  }
  for (Client& client : clients_->watching(view_)) join_rate_group(client);
}

void Channel::send_to(Client& client, TickEncoder& encoder, sim::Tick base) {
  if (!client.left_behind_at && client.queue.is_full()) {
    client.left_behind_at = base;
    client.is_in_rate_group = false;
  }
  if (!client.left_behind_at) clients_->send(client, encoder.frames(client.encoding));
}

void Channel::join_rate_group(Client& client) {
  const std::int32_t every_ticks = client.encoding.every_ticks;
  const sim::Tick present = feed_->tick();
  if (every_ticks == 1 || client.left_behind_at || present.count % every_ticks != 0) return;
  client.is_in_rate_group = true;
  if (groups_by_rate_.contains(every_ticks)) return;
  groups_by_rate_.emplace(every_ticks, RateGroup{present, proto::DeltaEncoder(feed_->state())});
}

void Channel::drop_empty_rate_groups() {
  std::erase_if(groups_by_rate_, [&](const auto& entry) {
    return std::ranges::none_of(clients_->watching(view_),
                                [&](const Client& client) { return is_in_group(client, entry.first); });
  });
}

void Channel::flush_rate_groups() {
  drop_empty_rate_groups();
  for (auto& [every_ticks, group] : groups_by_rate_) {
    if (group.base != feed_->tick()) flush(every_ticks, group);
  }
}

void Channel::flush(std::int32_t every_ticks, RateGroup& group) {
  const std::string_view delta = group.deltas.advance(feed_->state(), simulation_->executor());
  const sim::Tick base = std::exchange(group.base, feed_->tick());
  TickEncoder encoder({feed_->hash(), group.commands, feed_->tick(), base, delta, group.events},
                      context_->limits.max_server_frame_bytes);
  for (Client& client : clients_->watching(view_)) {
    if (is_in_group(client, every_ticks)) send_to(client, encoder, base);
  }
  group.commands.clear();
  group.events.clear();
}

void Channel::announce(Phase phase) {
  if (std::exchange(announced_, phase) == phase) return;
  flush_rate_groups();
  const Bytes bytes = to_frames(phase);
  for (Client& client : clients_->watching(view_)) {
    if (phase == Phase::stalled) {
      clients_->send_ahead(client, bytes);
    } else {
      clients_->send(client, bytes);
    }
  }
}

void Channel::send_end(Phase phase, const MatchResult& result) {
  if (end_) return;
  flush_rate_groups();
  for (Client& client : clients_->watching(view_)) skip_ahead(client);
  announce(phase);
  end_ = to_frames(result, view_);
  for (Client& client : clients_->watching(view_)) clients_->send(client, end_);
}

void Channel::on_sent(Client& client, std::size_t bytes) {
  client.queue.on_sent(bytes);
  if (client.left_behind_at && client.queue.is_empty()) has_skips_due_ = true;
}

void Channel::skip_those_due() {
  has_skips_due_ = false;
  for (Client& client : clients_->watching(view_)) {
    if (client.queue.is_empty()) skip_ahead(client);
  }
}

void Channel::skip_ahead(Client& client) {
  const std::optional<sim::Tick> from = std::exchange(client.left_behind_at, std::nullopt);
  if (!from) return;
  CommandLog::Fates fates;
  commands_->list_after_tick(client.seat, *from, fates);
  clients_->send_snapshot(client, snapshots_.for_skipping(client, std::move(fates)));
  ++context_->outbox.counts.skips_ahead;
  context_->warn(fill_in("{} reads slowly, and is skipped from tick {} to {}", client_name(client.id),
                         from->count, feed_->tick().count));
}

}  // namespace phalanx::server
