#pragma once

#include <map>

#include "match/broadcast.hpp"
#include "match/lifecycle.hpp"

namespace phalanx::server {

/// Answers clients that ask what a unit may do. The rate limit belongs to the seat and not to a connection,
/// so that reconnecting earns nothing.
class OptionRequests {
 public:
  OptionRequests(Context& context, const Lifecycle& lifecycle, const Seats& seats, Clients& clients,
                 Simulation& simulation, const Broadcast& broadcast)
      : context_(&context),
        lifecycle_(&lifecycle),
        seats_(&seats),
        clients_(&clients),
        simulation_(&simulation),
        broadcast_(&broadcast) {}

  /// Each request gets one answer. A client that asked for a lower rate gets it after its next tick.
  void on_request(Client& client, sim::UnitId unit, bool is_deploying);
  /// Answers the clients that have been sent the present tick since they asked.
  void answer_those_waiting();

 private:
  /// When a seat has each of its two credits whole again.
  struct PaidUp {
    Time answers_at;
    Time work_at;
  };

  [[nodiscard]] bool must_wait(const Client& client) const;
  void answer_waiting(Client& client);
  sim::UnitOptions work_out(const Client& client, sim::UnitId unit);
  [[nodiscard]] sim::UnitOptions empty_answer(const Client& client, sim::UnitId unit) const;
  void send(Client& client, const sim::UnitOptions& options);

  Context* context_;
  const Lifecycle* lifecycle_;
  const Seats* seats_;
  Clients* clients_;
  Simulation* simulation_;
  const Broadcast* broadcast_;
  std::map<sim::SeatId, PaidUp> paid_up_;
  bool has_waiting_ = false;
};

}  // namespace phalanx::server
