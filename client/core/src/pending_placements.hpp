#pragma once

#include <cstddef>
#include <list>
#include <optional>
#include <span>

#include "connection_state.hpp"

namespace phalanx::client {

/// Holds each placement until its answer. One is out at a time, so sending it again cannot undo a later one.
class PendingPlacements {
 public:
  [[nodiscard]] std::size_t size() const { return open_.size(); }
  [[nodiscard]] const Deploying* latest() const { return latest_ ? &*latest_ : nullptr; }

  void keep_time(Time now, bool is_counting_down);
  void add(std::span<const PlacedUnit> units, bool ready);
  void write_to(ConnectionState& connection);
  void on_welcome() { is_out_ = false; }
  Deploying on_deployment(const v1::Deployment& deployment, const Status& status);
  void clear();

 private:
  std::list<v1::ClientMessage> open_;
  bool is_out_ = false;
  std::optional<Deploying> latest_;
  Time counted_until_;
};

}  // namespace phalanx::client
