#pragma once

#include <httplib.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <string_view>

#include "disk/files.hpp"

namespace phalanx::server {

/// One connection, from which httplib can read only so much and for so long. Its own streams bound neither
/// the headers nor the time that a request takes.
class BoundedStream final : public httplib::Stream {
 public:
  using Clock = std::chrono::steady_clock;

  /// `socket` does not block. Every wait ends once `stop` can be read.
  BoundedStream(int socket, int stop, std::chrono::milliseconds write_time)
      : socket_(socket), stop_(stop), write_time_(write_time) {}

  /// Takes the place of the last allowance.
  void allow(std::size_t bytes, std::chrono::milliseconds time) {
    bytes_left_ = bytes;
    deadline_ = Clock::now() + time;
  }

  /// Closing with bytes unread resets the connection, and the client may then lose the answer.
  void finish(std::size_t bytes, std::chrono::milliseconds time) {
    ::shutdown(socket_.get(), SHUT_WR);
    allow(bytes, time);
    std::array<char, buffer_bytes> unread{};
    while (read(unread.data(), unread.size()) > 0) {
    }
  }

  [[nodiscard]] bool is_readable() const override {
    return !buffered_.empty() || wait_for(POLLIN, deadline_);
  }
  [[nodiscard]] bool is_writable() const override { return wait_for(POLLOUT, Clock::now() + write_time_); }

  ssize_t read(char* bytes, std::size_t size) override {
    if (bytes_left_ == 0 || !is_readable()) return -1;
    if (buffered_.empty()) {
      const ssize_t received = ::recv(socket_.get(), buffer_.data(), buffer_.size(), 0);
      if (received <= 0) return received;
      buffered_ = {buffer_.data(), static_cast<std::size_t>(received)};
    }
    const std::size_t taken = buffered_.copy(bytes, std::min(size, bytes_left_));
    buffered_.remove_prefix(taken);
    bytes_left_ -= taken;
    return static_cast<ssize_t>(taken);
  }

  ssize_t write(const char* bytes, std::size_t size) override {
    for (std::string_view rest(bytes, size); !rest.empty();) {
      const ssize_t sent = is_writable() ? ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL) : -1;
      if (sent < 0) return sent;
      rest.remove_prefix(static_cast<std::size_t>(sent));
    }
    return static_cast<ssize_t>(size);
  }

  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  [[nodiscard]] socket_t socket() const override { return socket_.get(); }

 private:
  static constexpr std::size_t buffer_bytes = 16'384;

  /// A socket that is ready goes on after a stop, so that an answer that has been worked out is sent.
  [[nodiscard]] bool wait_for(short event, Clock::time_point deadline) const {
    std::array<pollfd, 2> watched{{{socket_.get(), event, 0}, {stop_, POLLIN, 0}}};
    while (Clock::now() < deadline) {
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
      if (::poll(watched.data(), watched.size(), std::max(0, static_cast<int>(left.count()))) > 0) break;
    }
    return watched[0].revents != 0;
  }

  Descriptor socket_;
  int stop_;
  std::chrono::milliseconds write_time_;
  std::size_t bytes_left_ = 0;
  Clock::time_point deadline_;
  std::array<char, buffer_bytes> buffer_{};
  std::string_view buffered_;
};

}  // namespace phalanx::server
