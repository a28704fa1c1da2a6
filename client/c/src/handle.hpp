#pragma once

#include <algorithm>
#include <deque>
#include <exception>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "kept_options.hpp"
#include "phalanx/client/game.hpp"
#include "phalanx/client/local_match.hpp"
#include "phalanx/phalanx.h"

/// A game, and all that the C interface has handed out pointers into.
struct phx_client {  // NOLINT(readability-identifier-naming): the C header names it.
  std::unique_ptr<phalanx::client::Game> game;
  bool has_own_sockets = false;
  /// It is null for a served match.
  std::shared_ptr<phalanx::client::LocalMatch> local;
  std::vector<phx_event> events;
  std::deque<std::string> event_texts;
  std::deque<phalanx::c::KeptOptions> event_options;
  std::vector<phx_log_entry> log;
  phx_status status{};
  std::string address;
  std::string mirror_reason;
  std::string server_name;
  phx_deployment deployment{};
  std::vector<phx_placement> placements;
  std::vector<std::int32_t> ready_seats;
  phx_map map{};
  std::vector<phx_terrain> terrains;
  std::string meta;
  std::string output;
};

namespace phalanx::c {

void set_last_error(const char* message) noexcept;

inline void require(bool holds, const char* otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

template <class Pointee>
Pointee& needed(Pointee* pointer, const char* otherwise) {
  if (pointer == nullptr) throw std::invalid_argument(otherwise);
  return *pointer;
}

template <class Value>
Value must(sim::Result<Value> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

/// Gives what `work` does, or `failure` if it throws.
template <class Answer, class Work>
Answer guarded(Answer failure, Work work) noexcept {
  try {
    return work();
  } catch (const std::exception& error) {
    set_last_error(error.what());
  } catch (...) {
    set_last_error("an unknown error");
  }
  return failure;
}

template <class Answer, class Work>
Answer with_client(phx_client* handle, Answer failure, Work work) noexcept {
  return guarded(failure, [&]() -> Answer {
    require(handle != nullptr, "the client is null");
    return work(*handle);
  });
}

/// Null is empty.
inline std::string text_of(const char* text) { return text != nullptr ? text : ""; }

inline const client::Frame& frame_of(const phx_client& handle, std::int32_t frame) {
  require(frame == PHX_CURRENT || frame == PHX_PREVIOUS, "the frame is neither PHX_CURRENT nor PHX_PREVIOUS");
  return frame == PHX_CURRENT ? handle.game->current() : handle.game->previous();
}

template <class Item, class Out, class Convert>
std::int32_t copy_out(std::span<const Item> items, Out* out, std::int32_t room, Convert convert) {
  require(room == 0 || (room > 0 && out != nullptr), "there is no list with that much room");
  std::ranges::transform(items.first(std::min<std::size_t>(items.size(), room)), out, convert);
  return static_cast<std::int32_t>(items.size());
}

/// Takes the options of this version or an earlier one.
client::Options read_options(const phx_options* given);

/// Keeps the text of a member of a `meta` table in the handle.
const char* keep_meta(phx_client& handle, const sim::Node& table, const char* key);

phx_unit to_c(const client::Unit& unit);
phx_effect to_c(const client::Effect& effect);
phx_zone to_c(const client::Zone& zone);

/// They add to the handle's events.
client::Callbacks callbacks_into(phx_client& handle);

}  // namespace phalanx::c
