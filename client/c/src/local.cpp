#include <string_view>
#include <utility>

#include "handle.hpp"

namespace phalanx::c {
namespace {

template <class Open>
phx_client* open_local(const phx_options* options, const std::uint8_t* bytes, std::int32_t count,
                       Open open) noexcept {
  return guarded<phx_client*>(nullptr, [&] {
    require(count == 0 || (count > 0 && bytes != nullptr), "there are not so many bytes");
    auto handle = std::make_unique<phx_client>();
    handle->local = must(open(std::string_view(reinterpret_cast<const char*>(bytes), count),
                              options != nullptr ? read_options(options) : client::Options{}));
    handle->game =
        std::make_unique<client::Game>(handle->local, handle->local->options(), callbacks_into(*handle));
    return handle.release();
  });
}

client::LocalMatch& local_of(const phx_client& handle) {
  return needed(handle.local.get(), "this client's match is on a server");
}

}  // namespace
}  // namespace phalanx::c

using phalanx::client::LocalMatch;

phx_client* phx_open_local(const phx_options* options, const uint8_t* bytes, int32_t count, uint64_t seed) {
  return phalanx::c::open_local(options, bytes, count, [&](std::string_view compiled, auto given) {
    return LocalMatch::start(compiled, std::move(given), seed != 0 ? std::optional(seed) : std::nullopt);
  });
}

phx_client* phx_open_saved(const phx_options* options, const uint8_t* bytes, int32_t count) {
  return phalanx::c::open_local(options, bytes, count, LocalMatch::load);
}

phx_client* phx_open_recording(const phx_options* options, const uint8_t* bytes, int32_t count) {
  return phalanx::c::open_local(options, bytes, count, LocalMatch::play);
}

int32_t phx_set_paused(phx_client* client, int32_t is_paused) {
  return phalanx::c::with_client(client, -1, [&](const phx_client& handle) {
    phalanx::c::local_of(handle).set_paused(is_paused != 0);
    return 0;
  });
}

int32_t phx_set_speed(phx_client* client, double speed) {
  return phalanx::c::with_client(client, -1, [&](const phx_client& handle) {
    phalanx::c::must(phalanx::c::local_of(handle).set_speed(speed));
    return 0;
  });
}

int32_t phx_save(phx_client* client, const uint8_t** bytes) {
  using namespace phalanx::c;
  return with_client(client, -1, [&](phx_client& handle) {
    const uint8_t*& out = needed(bytes, "the bytes have nowhere to go");
    handle.output = must(local_of(handle).save(handle.game->session()));
    require(std::in_range<int32_t>(handle.output.size()), "the recording has grown past 2 GiB");
    out = reinterpret_cast<const uint8_t*>(handle.output.data());
    return static_cast<int32_t>(handle.output.size());
  });
}
