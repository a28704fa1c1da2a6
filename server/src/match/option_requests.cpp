#include "match/option_requests.hpp"

#include <algorithm>

#include "phalanx/proto/convert_options.hpp"

namespace phalanx::server {
namespace {

/// A seat can have 50 answers at once, and 50 a second.
constexpr std::chrono::milliseconds charge_per_answer{20};
constexpr std::chrono::seconds credit_for_answers{1};
/// Work is charged some twenty times what it takes, and the credit pays for three of the largest answers,
/// which together take less than a tick. It is counted and not timed, since the time would tell of unseen
/// units.
constexpr std::int64_t work_per_millisecond = 10'000;
constexpr std::chrono::milliseconds credit_for_work{250};
/// This is more than the credit could pay for.
constexpr std::size_t most_waiting_requests = 64;

}  // namespace

void OptionRequests::on_request(Client& client, sim::UnitId unit, bool is_deploying) {
  if (is_deploying) {
    send(client, empty_answer(client, unit));
    return;
  }
  std::vector<sim::UnitId>& waiting = client.awaited_options;
  if (waiting.size() == most_waiting_requests) {
    send(client, empty_answer(client, waiting.front()));
    waiting.erase(waiting.begin());
  }
  waiting.push_back(unit);
  answer_waiting(client);
}

void OptionRequests::answer_those_waiting() {
  if (!std::exchange(has_waiting_, false)) return;
  for (Client& client : clients_->all()) answer_waiting(client);
}

bool OptionRequests::must_wait(const Client& client) const {
  return client.seat != sim::SeatId::none && client.is_in_rate_group &&
         broadcast_->last_sent_to(client) != simulation_->tick();
}

void OptionRequests::answer_waiting(Client& client) {
  if (client.awaited_options.empty()) return;
  if (must_wait(client)) {
    has_waiting_ = true;
    return;
  }
  for (const sim::UnitId unit : std::exchange(client.awaited_options, {}))
    send(client, work_out(client, unit));
}

sim::UnitOptions OptionRequests::empty_answer(const Client& client, sim::UnitId unit) const {
  return {.unit = unit, .tick = std::max(broadcast_->last_sent_to(client), sim::Tick{}), .try_again = true};
}

sim::UnitOptions OptionRequests::work_out(const Client& client, sim::UnitId unit) {
  sim::UnitOptions empty = empty_answer(client, unit);
  if (lifecycle_->has_ended() || client.left_behind_at || client.queue.is_full()) return empty;
  if (!seats_->plays(client.seat)) {
    empty.try_again = false;
    empty.verdict =
        client.seat == sim::SeatId::none ? sim::Verdict::not_your_unit : sim::Verdict::battle_over;
    return empty;
  }
  const Time now = context_->now;
  PaidUp& paid_up = paid_up_.try_emplace(client.seat, PaidUp{now, now}).first->second;
  if (paid_up.answers_at >= now + credit_for_answers || paid_up.work_at >= now + credit_for_work)
    return empty;
  sim::OptionsAnswer answer = simulation_->list_options(client.seat, client.view, unit);
  paid_up = {std::max(paid_up.answers_at, now) + charge_per_answer,
             std::max(paid_up.work_at, now) + std::chrono::milliseconds(answer.work / work_per_millisecond)};
  return std::move(answer.options);
}

void OptionRequests::send(Client& client, const sim::UnitOptions& options) {
  v1::ServerMessage message;
  *message.mutable_options() = proto::to_proto(options);
  clients_->send(client, clients_->frames_for(client, message));
}

}  // namespace phalanx::server
