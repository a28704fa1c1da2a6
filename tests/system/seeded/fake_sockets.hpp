#pragma once

#include <functional>
#include <map>
#include <memory>

#include "phalanx/server/match.hpp"
#include "system/seeded/wire.hpp"

namespace phalanx::testing {

/// One process's connections. Each goes through the real greeter, and then carries bytes to and from the
/// match.
class FakeSockets {
 public:
  /// This must join the client to the match, or `reject` it.
  using Admit = std::function<void(server::ClientId, server::Arrival)>;

  FakeSockets(World& world, const server::Limits& limits) : world_(&world), limits_(&limits) {}

  void accept(std::shared_ptr<Wire> wire);
  void serve(std::optional<server::Match>& match, const Admit& admit);
  /// Does the outbox's sends and closes.
  void carry_out(const server::Outbox& outbox);
  void reject(server::ClientId id, const server::Rejection& rejection);
  void close_all(bool is_silent);

 private:
  struct Peer {
    std::shared_ptr<Wire> wire;
    std::optional<server::Greeter> greeter;
    std::string queue;
    /// This is set once the peer is to be closed, after its queue or at this time.
    std::optional<Time> closes_by;
  };

  void hear(server::ClientId id, std::string_view bytes, std::optional<server::Match>& match,
            const Admit& admit);
  /// Returns false once the peer is gone.
  bool write(server::ClientId id, std::optional<server::Match>& match);

  World* world_;
  const server::Limits* limits_;
  std::map<server::ClientId, Peer> peers_;
  std::uint64_t connections_ = 0;
};

}  // namespace phalanx::testing
