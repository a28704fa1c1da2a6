#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "agones/reconciler.hpp"

namespace phalanx::server::agones {

/// Talks to the Agones sidecar on threads of its own. No call but the destructor waits for it.
class Sidecar {
 public:
  using Logger = std::function<void(bool is_warning, const std::string& text)>;

  Sidecar(const AgonesOptions& options, Logger log);
  Sidecar(const Sidecar&) = delete;
  Sidecar& operator=(const Sidecar&) = delete;
  /// Tells Agones that the server is gone, if it answers in time.
  ~Sidecar();

  /// Call it several times a beat. Health pings stop when it is not called, so that a hung server is
  /// replaced.
  void report(const Occupancy& occupancy);

  [[nodiscard]] bool is_connected() const;
  /// Whether this server is on its way out of the fleet, and so should take over no match.
  [[nodiscard]] bool is_draining() const;
  /// Whether Agones has confirmed its shutdown.
  [[nodiscard]] bool is_dismissed() const;
  /// What Agones last showed, such as where players reach this server. It is empty until Agones has said.
  [[nodiscard]] GameServerStatus status() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace phalanx::server::agones
