#include <fmt/format.h>

#include "match/logic.hpp"
#include "match/salt.hpp"

namespace phalanx::server {

void Match::Logic::tick_on_time() {
  Tally& tally = context_.outbox.tally;
  const std::int32_t dropped_before = field_.dropped_reactions();
  tally.lateness = context_.now - clock_.due(field_.tick() + 1);
  tally.late = tally.lateness > clock_.length_of(1);
  run_tick();
  ++tally.ticks;
  tally.dropped_reactions += field_.dropped_reactions() - dropped_before;
  end_if_decided();
}

void Match::Logic::run_tick() {
  const sim::Tick last = field_.tick();
  std::vector<sim::Command> own = spec_.scenario.commands_at(last + 1);
  if (!spec_.chance_key.empty()) own.push_back(salt_for(spec_.chance_key, last + 1));
  const TickInput input = ledger_.take_input(std::move(own));
  const TickContent content = field_.step(input, journal_);
  ledger_.judged(content.tick, input, content.report->verdicts);
  broadcast_.send(content);
}

void Match::Logic::sent(ClientId client, std::size_t bytes) {
  Member* member = audience_.find(client);
  if (member == nullptr) return;
  member->queue.on_sent(bytes);
  if (member->queue.is_empty()) skip_ahead(*member);
}

void Match::Logic::skip_ahead(Member& member) {
  const std::optional<sim::Tick> from = std::exchange(member.left_behind_at, std::nullopt);
  if (!from) return;
  v1::ServerMessage message = snapshot_message(field_.tick(), field_.hash(), field_.state());
  message.mutable_snapshot()->set_skipped_ahead(true);
  ledger_.list_after_tick(member.team, *from, *message.mutable_snapshot()->mutable_fates());
  audience_.send_snapshot(member, pack_for(member, message));
  ++context_.outbox.tally.skips_ahead;
  context_.warn(fmt::format("{} reads slowly, and is skipped from tick {} to {}", client_name(member.id),
                            from->count, field_.tick().count));
}

}  // namespace phalanx::server
