#include "shell/connection_limiter.hpp"

#include <algorithm>

namespace phalanx::server {
namespace {

/// One IPv6 subscriber has a whole /64.
asio::ip::address subscriber_of(const asio::ip::address& address) {
  if (address.is_v4() || address.is_loopback()) return address;
  const asio::ip::address_v6 v6 = address.to_v6();
  if (v6.is_v4_mapped()) return asio::ip::make_address_v4(asio::ip::v4_mapped, v6);
  asio::ip::address_v6::bytes_type bytes = v6.to_bytes();
  std::fill(bytes.begin() + 8, bytes.end(), 0);
  return asio::ip::address_v6(bytes);
}

}  // namespace

ConnectionLimiter::Answer ConnectionLimiter::enter(const asio::ip::address& from) {
  const asio::ip::address subscriber = subscriber_of(from);
  const std::size_t most = capacity_.max_connections_per_address.value_or(
      subscriber.is_loopback() ? capacity_.max_connections : default_per_address);
  const std::scoped_lock lock(mutex_);
  if (admitted_ >= capacity_.max_connections) return refuse(Verdict::too_many);
  const auto known = by_address_.find(subscriber);
  if (known != by_address_.end() && known->second >= most) return refuse(Verdict::too_many_from_address);
  ++admitted_;
  ++by_address_[subscriber];
  const auto leave = [subscriber](ConnectionLimiter* limiter) {
    const std::scoped_lock leaving(limiter->mutex_);
    --limiter->admitted_;
    if (--limiter->by_address_[subscriber] == 0) limiter->by_address_.erase(subscriber);
  };
  return {Verdict::admitted, Ticket(this, leave)};
}

ConnectionLimiter::Answer ConnectionLimiter::enter_unnamed() {
  const std::scoped_lock lock(mutex_);
  if (admitted_ >= capacity_.max_connections) return refuse(Verdict::too_many);
  ++admitted_;
  const auto leave = [](ConnectionLimiter* limiter) {
    const std::scoped_lock leaving(limiter->mutex_);
    --limiter->admitted_;
  };
  return {Verdict::admitted, Ticket(this, leave)};
}

ConnectionLimiter::Answer ConnectionLimiter::refuse(Verdict verdict) {
  if (being_refused_ >= most_being_refused) return {verdict, nullptr};
  ++being_refused_;
  const auto leave = [](ConnectionLimiter* limiter) {
    const std::scoped_lock leaving(limiter->mutex_);
    --limiter->being_refused_;
  };
  return {verdict, Ticket(this, leave)};
}

std::size_t ConnectionLimiter::connections() const {
  const std::scoped_lock lock(mutex_);
  return admitted_;
}

}  // namespace phalanx::server
