#pragma once

#include <stdexcept>
#include <string>

#include "phalanx/proto/recording.hpp"

namespace phalanx::proto {

/// Carries a fault out of the recording reader. The public interface turns it into a value.
class FaultException : public std::runtime_error {
 public:
  FaultException(FaultKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] FaultKind kind() const { return kind_; }
  [[nodiscard]] Fault fault() const { return {kind_, what()}; }

 private:
  FaultKind kind_;
};

/// Gives the value, or throws a fault for damage in the part of a recording that `where` names.
template <class T>
T or_damaged(sim::Result<T> result, const std::string& where) {
  if (!result) throw FaultException(FaultKind::damaged, where + " is damaged: " + result.error().message);
  return *std::move(result);
}

inline std::string tick_text(sim::Tick tick) { return "tick " + std::to_string(tick.count); }

}  // namespace phalanx::proto
