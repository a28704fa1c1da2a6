#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "match/context.hpp"

namespace phalanx::server {

/// One client's messages: those that are held until the journal is stored, and those on their way.
class SendQueue {
 public:
  SendQueue(Context& context, ClientId client) : context_(&context), client_(client) {}

  /// The message goes out in its turn, once the journal is stored up to `waits_for`.
  void push(Bytes bytes, JournalOffset waits_for, JournalOffset stored);
  /// The message overtakes whatever is held, but for the welcome.
  void push_ahead(Bytes bytes);
  void release(JournalOffset stored);
  void on_sent(std::size_t bytes);

  /// A snapshot may be larger than the queue's limit, so the largest does not count against it.
  void allow_for_snapshot(std::size_t bytes) { extra_bytes_ = std::max(extra_bytes_, bytes); }
  [[nodiscard]] bool is_full() const { return held_bytes_ + unsent_bytes_ > capacity(); }
  /// A full queue still takes answers, until they come to as much again.
  [[nodiscard]] bool is_overrun() const { return overrun_bytes_ > capacity(); }
  [[nodiscard]] bool is_empty() const { return held_.empty() && unsent_bytes_ == 0; }
  [[nodiscard]] std::size_t unsent_bytes() const { return unsent_bytes_; }
  /// Says since when the client has had bytes to read, and read none.
  [[nodiscard]] std::optional<Time> stuck_since() const {
    return unsent_bytes_ > 0 ? progress_at_ : std::nullopt;
  }

 private:
  struct Held {
    JournalOffset waits_for = 0;
    Bytes bytes;
  };

  [[nodiscard]] std::size_t capacity() const { return context_->limits.max_send_queue_bytes + extra_bytes_; }
  void count_overrun(const Bytes& bytes);
  void put_in_outbox(Bytes bytes);

  Context* context_;
  ClientId client_;
  std::vector<Held> held_;
  std::size_t held_bytes_ = 0;
  std::size_t unsent_bytes_ = 0;
  std::size_t extra_bytes_ = 0;
  std::size_t overrun_bytes_ = 0;
  /// This is empty until the welcome has gone out.
  std::optional<Time> progress_at_;
};

}  // namespace phalanx::server
