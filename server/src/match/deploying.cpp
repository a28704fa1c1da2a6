#include <algorithm>
#include <limits>

#include "match/logic.hpp"

namespace phalanx::server {

void Match::Logic::on_placement(Member& member, const v1::Placement& placement) {
  // The snapshot of tick 0 has told the client that it came too late.
  if (!muster_) return;
  const bool was_ready = muster_->is_ready(member.team);
  const std::optional<std::string> objection = muster_->objection(member.team, placement);
  if (objection) {
    context_.outbox.tally.refusals.emplace_back("bad_placement");
  } else if (muster_->place(member.team, placement)) {
    v1::MatchNote note;
    note.mutable_placement()->set_team(number(member.team));
    *note.mutable_placement()->mutable_placement() = placement;
    // Whatever else a client packs into its frame has no place on our disk.
    note.DiscardUnknownFields();
    journal_.note(note);
  }

  v1::ServerMessage answer = deployment_for(member);
  answer.mutable_deployment()->set_is_answer(true);
  answer.mutable_deployment()->set_refusal(objection.value_or(""));
  const bool gets_ready = !was_ready && muster_->is_ready(member.team);
  audience_.send(member, pack_for(member, answer));
  if (!gets_ready) return;
  audience_.for_each([&](Member& other) {
    if (other.id != member.id) audience_.send(other, pack_for(other, deployment_for(other)));
  });
}

PlayTime Match::Logic::deployment_ends() const {
  const std::int32_t ticks = muster_ ? muster_->time_limit_ticks() : 0;
  return started_at_.value_or(clock_.read(context_.now)) + clock_.length_of(ticks);
}

v1::ServerMessage Match::Logic::deployment_for(const Member& member) const {
  v1::ServerMessage message;
  v1::Deployment& deployment = *message.mutable_deployment();
  if (muster_) deployment = muster_->seen_by(member.team);
  const auto left =
      std::chrono::floor<std::chrono::milliseconds>(deployment_ends() - clock_.read(context_.now));
  deployment.set_time_left_ms(static_cast<std::uint32_t>(
      std::clamp<std::int64_t>(left.count(), 0, std::numeric_limits<std::uint32_t>::max())));
  return message;
}

void Match::Logic::show_deployment() {
  audience_.for_each(
      [&](Member& member) { audience_.send(member, pack_for(member, deployment_for(member))); });
}

void Match::Logic::finish_deployment() {
  // It goes first, so that if anything here throws, the ending can still record the battle as drafted.
  const std::optional<Muster> muster = std::exchange(muster_, std::nullopt);
  if (!muster) return;
  content::Scenario scenario = spec_.scenario;
  muster->write_into(scenario);
  sim::Battle battle(scenario.rules, scenario.setup);
  battle.use_executor(field_.battle().executor());
  field_ = Field(std::move(battle));
  spec_.scenario = std::move(scenario);
  record_tick_zero();
  clock_.count_from(field_.tick(), context_.now);
  context_.inform("deployed");
}

void Match::Logic::record_tick_zero() {
  content::Scenario& scenario = spec_.scenario;
  if (!scenario.rules) return;
  journal_.begin(proto::describe_battle(spec_.id, field_.battle(), scenario.setup_document, scenario.setup),
                 field_.battle());
  scenario = {.name = std::move(scenario.name), .script = std::move(scenario.script)};
  audience_.for_each([&](Member& member) {
    audience_.send_snapshot(
        member, field_.packed_snapshot(member.encoding.zstd, context_.limits.max_server_frame_bytes));
  });
}

}  // namespace phalanx::server
