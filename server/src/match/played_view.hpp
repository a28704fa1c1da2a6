#pragma once

#include <cstdint>
#include <optional>

#include "phalanx/proto/playback.hpp"
#include "phalanx/sim/view.hpp"

namespace phalanx::server {

inline sim::Error fault_of(const proto::Playback& playback) {
  return {playback.fault().value_or(proto::Fault{}).message};
}

/// The tick that a playback stands on, as a client with some view had it.
class PlayedView {
 public:
  PlayedView(const proto::Playback& playback, sim::Team view) : playback_(&playback) {
    if (view != sim::Team::none) view_.emplace(playback.header()->catalog, playback.state(), view);
  }

  [[nodiscard]] const sim::State& state() const { return view_ ? view_->state() : playback_->state(); }
  [[nodiscard]] std::uint64_t hash() const { return view_ ? view_->hash() : playback_->hash(); }

 private:
  const proto::Playback* playback_;
  std::optional<sim::TeamView> view_;
};

}  // namespace phalanx::server
