#include "match/broadcast.hpp"

namespace phalanx::server {

void Broadcast::send(const TickContent& content) {
  const sim::Tick base = content.tick + -1;
  std::string commands;
  add_commands(commands, content);
  TickPacker packer({content.hash, commands, content.tick, base, content.delta, content.report->events},
                    context_->limits.max_server_frame_bytes);
  audience_->for_each([&](Member& member) {
    if (!member.is_in_stride) send_to(member, packer, base);
  });

  for (auto entry = strides_.begin(); entry != strides_.end();) {
    auto& [length, stride] = *entry;
    add_commands(stride.commands, content, content.tick);
    stride.events.insert(stride.events.end(), content.report->events.begin(), content.report->events.end());
    const bool goes_on = content.tick.count % length != 0 || finish(length, stride);
    entry = goes_on ? std::next(entry) : strides_.erase(entry);
  }
  audience_->for_each([&](Member& member) { fall_in(member); });
}

void Broadcast::cut_strides_short() {
  for (auto& [length, stride] : strides_) {
    if (stride.base != field_->tick()) finish(length, stride);
  }
}

void Broadcast::send_to(Member& member, TickPacker& packer, sim::Tick base) {
  if (!member.left_behind_at && member.queue.is_full()) {
    member.left_behind_at = base;
    member.is_in_stride = false;
  }
  if (!member.left_behind_at) audience_->send(member, packer.packed(member.encoding));
}

bool Broadcast::finish(std::int32_t length, Stride& stride) {
  const std::string_view delta = stride.deltas.advance(field_->state(), field_->battle().executor());
  const sim::Tick base = std::exchange(stride.base, field_->tick());
  TickPacker packer({field_->hash(), stride.commands, field_->tick(), base, delta, stride.events},
                    context_->limits.max_server_frame_bytes);
  bool is_wanted = false;
  audience_->for_each([&](Member& member) {
    if (member.encoding.every_ticks != length) return;
    is_wanted = true;
    if (member.is_in_stride) send_to(member, packer, base);
  });
  stride.commands.clear();
  stride.events.clear();
  return is_wanted;
}

void Broadcast::fall_in(Member& member) {
  const std::int32_t length = member.encoding.every_ticks;
  if (length == 1 || member.is_in_stride || member.left_behind_at || field_->tick().count % length != 0)
    return;
  member.is_in_stride = true;
  if (!strides_.contains(length))
    strides_.emplace(length, Stride{field_->tick(), proto::DeltaEncoder(field_->state())});
}

}  // namespace phalanx::server
