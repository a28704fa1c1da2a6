#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

#include "match/clients.hpp"

namespace phalanx::server {

/// Rations desync reports, each of which becomes a file. Each is noted in the journal first, so that a
/// restart knows what has been spent.
class DesyncReporter {
 public:
  DesyncReporter(Context& context, Journal& journal, std::size_t human_seats)
      : context_(&context),
        journal_(&journal),
        seats_(std::max(static_cast<std::uint32_t>(human_seats), 1U)) {}

  /// The report's tick must have run. The report is dropped if there is no room for it.
  void take(Client& client, const v1::DesyncReport& report);
  /// Puts the reports that the journal now covers in the outbox.
  void dispatch();

  /// Counts a report that an earlier process kept.
  void count(sim::SeatId seat);
  /// A finished recording takes no notes, so after a restart nobody knows what came late.
  void close() { kept_ = context_->limits.max_desync_reports; }

 private:
  struct Waiting {
    JournalOffset waits_for = 0;
    DesyncJob job;
  };

  [[nodiscard]] bool has_room_for(const Client& client);

  Context* context_;
  Journal* journal_;
  std::uint32_t seats_;
  std::uint32_t kept_ = 0;
  std::map<sim::SeatId, std::uint32_t> kept_by_seat_;
  std::vector<Waiting> waiting_;
};

}  // namespace phalanx::server
