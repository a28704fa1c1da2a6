#include "disk/write_pool.hpp"

#include <algorithm>
#include <csignal>
#include <iterator>
#include <utility>

namespace phalanx::server {
namespace {

DiskTime disk_now() { return std::chrono::steady_clock::now(); }

std::optional<DiskError> write_batch(WriteQueue& queue, bool fsync) {
  std::size_t begin = 0;
  for (const PendingAppend& append : queue.batch) {
    const std::size_t end = begin + append.bytes.size();
    if (queue.batch_written_bytes < end) {
      const std::string_view rest = std::string_view(append.bytes).substr(queue.batch_written_bytes - begin);
      queue.batch_written_bytes += queue.file.write_at(queue.safe_bytes + queue.batch_written_bytes, rest);
      if (queue.batch_written_bytes < end) return disk_error("write", queue.path);
    }
    begin = end;
  }
  queue.batch_written_bytes = 0;
  // After a failed sync the kernel counts the pages as clean, so only writing them again can save them.
  if (fsync && ::fdatasync(queue.file.get()) != 0) return disk_error("sync", queue.path);
  queue.safe_bytes += begin;
  return std::nullopt;
}

/// Passing the limit on a file's size is then an error like a full disk, and does not end the process.
void block_file_size_signal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void close_if_due(WriteQueue& queue) {
  if (queue.closing && queue.batch.empty() && queue.waiting.empty()) queue.file = Descriptor();
}

}  // namespace

WritePool::WritePool(DiskOptions options) : options_(options) {
  while (threads_.size() < std::max<std::size_t>(options.threads, 1))
    threads_.emplace_back([this] { work(); });
}

void WritePool::append(const std::shared_ptr<WriteQueue>& queue, PendingAppend append) {
  const Lock lock(mutex_);
  if (stopping_) return;
  queue->waiting.push_back(std::move(append));
  if (busy_.insert(queue).second) schedule(queue, disk_now());
}

void WritePool::close(WriteQueue& queue) {
  const Lock lock(mutex_);
  queue.closing = true;
  close_if_due(queue);
}

DiskHealth WritePool::health() const {
  const Lock lock(mutex_);
  const DiskTime now = disk_now();
  DiskTime oldest = now;
  DiskHealth health;
  for (const auto& queue : busy_) {
    if (queue->failure) health.failure = queue->failure;
    for (const auto* appends : {&queue->batch, &queue->waiting}) {
      for (const PendingAppend& append : *appends) {
        oldest = std::min(oldest, append.asked_at);
        health.waiting_bytes += append.bytes.size();
      }
    }
  }
  health.oldest_wait = std::chrono::duration_cast<std::chrono::milliseconds>(now - oldest);
  health.failed_writes = failed_writes_;
  return health;
}

bool WritePool::drain(std::chrono::milliseconds within) {
  Lock lock(mutex_);
  return drained_.wait_for(lock, within, [this] { return busy_.empty(); });
}

void WritePool::stop() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
  }
  turn_added_.notify_all();
  threads_.clear();
}

void WritePool::work() {
  block_file_size_signal();
  Lock lock(mutex_);
  while (const std::shared_ptr<WriteQueue> queue = await_turn(lock)) take_turn(queue, lock);
}

std::shared_ptr<WriteQueue> WritePool::await_turn(Lock& lock) {
  while (!stopping_) {
    if (turns_.empty()) {
      turn_added_.wait(lock);
      continue;
    }
    const DiskTime due = turns_.begin()->first;
    if (due <= disk_now()) break;
    turn_added_.wait_until(lock, due);
  }
  return turns_.empty() ? nullptr : std::move(turns_.extract(turns_.begin()).mapped());
}

void WritePool::take_turn(const std::shared_ptr<WriteQueue>& queue, Lock& lock) {
  if (queue->batch.empty()) queue->batch = std::exchange(queue->waiting, {});
  const bool is_last_try = stopping_;
  lock.unlock();
  std::optional<DiskError> failure = write_batch(*queue, options_.fsync);
  lock.lock();

  const bool failed = failure.has_value();
  queue->failure = std::move(failure);
  failed_writes_ += failed ? 1 : 0;
  if (failed && !is_last_try) {
    queue->retry_after =
        std::min(std::max(2 * queue->retry_after, options_.first_retry), options_.longest_retry);
    schedule(queue, disk_now() + queue->retry_after);
    return;
  }
  queue->retry_after = {};
  std::vector<PendingAppend> done = std::exchange(queue->batch, {});
  if (failed) std::ranges::move(std::exchange(queue->waiting, {}), std::back_inserter(done));
  close_if_due(*queue);

  // A callback may append or close, and so may the destructor of what it holds.
  lock.unlock();
  for (const PendingAppend& append : done) {
    if (!failed && append.on_stored) append.on_stored(append.bytes.size());
  }
  done.clear();
  lock.lock();
  rest(queue);
}

void WritePool::schedule(const std::shared_ptr<WriteQueue>& queue, DiskTime at) {
  turns_.emplace(at, queue);
  turn_added_.notify_one();
}

void WritePool::rest(const std::shared_ptr<WriteQueue>& queue) {
  if (!queue->waiting.empty()) {
    schedule(queue, disk_now());
    return;
  }
  busy_.erase(queue);
  if (busy_.empty()) drained_.notify_all();
}

}  // namespace phalanx::server
