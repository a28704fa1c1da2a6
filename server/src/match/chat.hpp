#pragma once

#include <map>
#include <optional>

#include "match/clients.hpp"

namespace phalanx::server {

/// Records what seats say, and passes it on to their team or to all. The rate limit belongs to the seat and
/// not to a connection, so that reconnecting earns nothing.
class Chat {
 public:
  Chat(Context& context, Journal& journal, const Lifecycle& lifecycle, Clients& clients)
      : context_(&context), journal_(&journal), lifecycle_(&lifecycle), clients_(&clients) {}

  /// The sender always gets one answer: the message as the others get it, or why they do not.
  void on_say(Client& sender, const v1::Say& say, sim::Tick present);

 private:
  [[nodiscard]] std::optional<v1::Reason> check(sim::SeatId seat, const v1::Say& say) const;
  /// Says when the seat has its whole burst again.
  [[nodiscard]] Time refilled_at(sim::SeatId seat) const;

  Context* context_;
  Journal* journal_;
  const Lifecycle* lifecycle_;
  Clients* clients_;
  std::map<sim::SeatId, Time> refilled_at_;
};

}  // namespace phalanx::server
