#pragma once

#include <optional>

#include "phalanx/client/session.hpp"

namespace phalanx::client {

/// Stands in the place of a connection and its server, as `LocalMatch` does.
class Host {
 public:
  virtual ~Host() = default;

  /// Serves the session until it has a notice, or until nothing more is due by `now`.
  [[nodiscard]] virtual std::optional<Notice> next(Session& session, Time now) = 0;
  /// The match's own time, on which its ticks are evenly spaced at any speed. Only `next` moves it.
  [[nodiscard]] virtual Time clock() const = 0;
};

}  // namespace phalanx::client
