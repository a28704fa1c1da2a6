#pragma once

#include <future>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "admin/host.hpp"
#include "phalanx/server/match.hpp"
#include "shell/load.hpp"
#include "shell/peer.hpp"
#include "shell/services.hpp"

namespace phalanx::server {

/// A match and its recording, on their way to a thread.
struct Launch {
  std::string id;
  Match match;
  JournalFile journal;
  std::size_t units = 0;
  /// As promised to that thread's `Load`.
  double work = 0;
  bool is_safe = false;
};

/// Gives one match its clock, sockets and files. It lives on its worker's thread.
class Runner final : private Peer::Owner {
 public:
  Runner(Services& services, Place place, Launch launch);

  /// Lets the match do what is due, and gives the time after that. `act` must come next.
  Time think(Time now);
  /// Does what the match then asks. Many matches think and then all act, since a tick and the kernel's
  /// sockets would drive each other out of the cache.
  void act();
  void admit(const std::shared_ptr<Peer>& peer, Arrival arrival);
  /// Answers once the change would survive a crash, if the asker still holds the promise then.
  void control(Control control, const std::weak_ptr<std::promise<Controlled>>& answer);
  /// Follows the server's stage, and tries again what the disk refused.
  void review();
  /// Adds its unit-ticks since the last call, and its work that is still unseen.
  void add_to(Load::Sample& sample);
  [[nodiscard]] MatchView view() const { return match_.view(); }

 private:
  struct Asker {
    std::weak_ptr<std::promise<Controlled>> answer;
    std::uint64_t needs_stored_bytes = 0;
    bool needs_result = false;
  };

  void received(ClientId client, std::string_view bytes) override;
  void sent(ClientId client, std::size_t bytes) override;
  void gone(ClientId client) override;

  void set_clock(Time real);
  /// Tells the match something, and does what it asks.
  template <class Call>
  void tell(Call call);
  /// Whether the match was told more, and so may ask for more.
  bool carry_out(Outbox outbox);
  bool send(std::vector<Send>& sends);
  void append(std::string bytes);
  bool rebuild(const SnapshotJob& job);
  void report(DesyncJob job);
  void store_result();
  void answer_askers();
  void stagger(Time due);
  void follow_up(Time now);
  void leave_memory();
  std::shared_ptr<Peer> forget(ClientId client);

  Services* services_;
  Place place_;
  std::string id_;
  Match match_;
  JournalFile journal_;
  std::map<ClientId, std::shared_ptr<Peer>> peers_;
  std::vector<Asker> askers_;

  /// The match's clock, and how far it runs behind the real one.
  Time now_;
  std::optional<Time::duration> stagger_;
  Time::duration thinking_time_{0};

  std::uint64_t appended_bytes_ = 0;
  std::uint64_t stored_bytes_ = 0;
  std::shared_ptr<const MatchResult> unstored_result_;
  /// Results and desync reports on their way to the disk.
  int open_writes_ = 0;
  Time retry_result_at_;
  bool is_safe_;
  bool is_over_ = false;
  bool is_suspended_ = false;
  bool has_left_ = false;

  std::size_t units_;
  double work_;
  double share_seen_ = 0;
  std::uint64_t ticks_ = 0;
  std::uint64_t sampled_ticks_ = 0;
};

}  // namespace phalanx::server
