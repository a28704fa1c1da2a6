#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <sstream>
#include <string_view>

#include "handle.hpp"

namespace phalanx::c {
namespace {

// Of a fixed size, so that telling of a lack of memory needs none.
thread_local std::array<char, 512> last_error{};

client::Address address_of(std::string_view text) {
  const sim::Result<client::Address> address = client::parse_address(text);
  if (!address) throw std::invalid_argument(address.error().message);
  return *address;
}

/// The fields that a caller's version does not have read as zero.
phx_options in_this_version(const phx_options* given) {
  constexpr std::size_t size_in_version_1 = offsetof(phx_options, other_addresses);
  if (given == nullptr) throw std::invalid_argument("the options are null");
  std::uint32_t size = 0;
  std::memcpy(&size, given, sizeof size);
  require(size == sizeof(phx_options) || size == size_in_version_1,
          "the options' size must be sizeof(phx_options), of this version or an earlier one");
  phx_options options{};
  std::memcpy(&options, given, size);
  return options;
}

client::Options options_of(const phx_options& given) {
  require(given.flags < 2 * PHX_NO_MIRROR_FALLBACK,
          "the options have a flag that this library does not know");
  require(given.team >= 0 && given.seat >= 0 && given.view >= 0 && given.every_ticks >= 0 &&
              given.reconnect_for_ms >= 0 && given.corrupt_at_tick >= 0,
          "a number in the options is negative");
  const auto has = [&](std::uint32_t flag) { return (given.flags & flag) != 0; };
  client::Options options{.match = text_of(given.match),
                          .team = sim::Team{given.team},
                          .spectate = has(PHX_SPECTATE),
                          .token = text_of(given.token),
                          .build = text_of(given.build),
                          .mode = has(PHX_LOCKSTEP) ? client::Mode::lockstep : client::Mode::mirror,
                          .events = !has(PHX_NO_EVENTS),
                          .zstd = !has(PHX_NO_ZSTD),
                          .every_ticks = std::max(given.every_ticks, 1),
                          .follow_redirects = !has(PHX_NO_REDIRECTS),
                          .mirror_fallback = !has(PHX_NO_MIRROR_FALLBACK),
                          .seat = sim::SeatId{given.seat},
                          .view = sim::Team{given.view}};
  std::istringstream others(text_of(given.other_addresses));
  for (std::string text; std::getline(others >> std::ws, text, ',');)
    options.other_addresses.push_back(to_string(address_of(text)));
  if (given.reconnect_for_ms > 0)
    options.timing.reconnect_for = std::chrono::milliseconds(given.reconnect_for_ms);
  if (has(PHX_NO_RECONNECT)) options.timing.reconnect_for = {};
  if (given.corrupt_at_tick > 0) options.faults.push_back(client::one_wrong_cell({given.corrupt_at_tick}));
  return options;
}

std::unique_ptr<phx_client> open_client(const phx_options& given) {
  auto handle = std::make_unique<phx_client>();
  const bool wants_tls =
      (given.flags & PHX_TLS) != 0 || given.ca_file != nullptr || given.server_name != nullptr;
  handle->has_own_sockets = given.address == nullptr;
  if (handle->has_own_sockets) {
    require(!wants_tls, "with your own sockets, TLS is yours too");
    handle->game = std::make_unique<client::Game>(options_of(given), callbacks_into(*handle));
    return handle;
  }
  const auto tls = wants_tls ? std::optional(client::Tls{text_of(given.ca_file), text_of(given.server_name)})
                             : std::nullopt;
  handle->game = std::make_unique<client::Game>(address_of(given.address), options_of(given),
                                                callbacks_into(*handle), tls);
  return handle;
}

}  // namespace

client::Options read_options(const phx_options* given) { return options_of(in_this_version(given)); }

void set_last_error(const char* message) noexcept {
  last_error[std::string_view(message).copy(last_error.data(), last_error.size() - 1)] = 0;
}

}  // namespace phalanx::c

int32_t phx_version() { return PHX_VERSION; }
const char* phx_last_error() { return phalanx::c::last_error.data(); }

phx_client* phx_open(const phx_options* options) {
  return phalanx::c::guarded<phx_client*>(
      nullptr, [&] { return phalanx::c::open_client(phalanx::c::in_this_version(options)).release(); });
}

void phx_close(phx_client* client) { delete client; }
