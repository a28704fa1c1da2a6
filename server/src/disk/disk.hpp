#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "phalanx/sim/result.hpp"

namespace phalanx::server {

class WritePool;
struct WriteQueue;

struct DiskOptions {
  std::size_t threads = 2;
  /// Whether bytes count as safe only once they would outlast a power cut.
  bool fsync = false;
  /// A failed write is tried again after this long, then twice as long, up to the longest.
  std::chrono::milliseconds first_retry{10};
  std::chrono::milliseconds longest_retry{1000};
};

struct DiskHealth {
  /// The file and the cause, while some write is being tried again.
  std::optional<std::string> failure;
  /// Whether that cause is a lack of room.
  bool full = false;
  /// Every try that has failed so far.
  std::uint64_t failed_writes = 0;
  /// The age of the oldest append that is not yet safe, or 0.
  std::chrono::milliseconds oldest_wait{0};
  std::size_t waiting_bytes = 0;
};

/// A recording that this process alone owns, until it is closed. It has one user at a time.
class JournalFile {
 public:
  JournalFile(JournalFile&& other) noexcept = default;
  JournalFile& operator=(JournalFile&& other) noexcept;
  ~JournalFile();

  /// Cuts off a torn tail, before the first append. It blocks.
  sim::Result<> truncate(std::uint64_t sound_bytes);
  /// Returns at once. `on_stored` is given the number of these bytes when all are safe, on one of the disk's
  /// threads and in the order of the appends. It must not throw, and is never called once the disk is gone.
  void append(std::string bytes, std::function<void(std::size_t)> on_stored);
  /// Gives up the file: at once if all is safe, and otherwise when it is. The destructor does the same.
  void close();

 private:
  friend class Disk;
  JournalFile(std::shared_ptr<WritePool> pool, std::shared_ptr<WriteQueue> queue);

  std::shared_ptr<WritePool> pool_;
  std::shared_ptr<WriteQueue> queue_;
};

enum class OpenFailure : std::uint8_t { none, exists, missing, held_by_another, other };

struct OpenedJournal {
  std::optional<JournalFile> file;
  /// Without a file, why not.
  OpenFailure failure = OpenFailure::none;
  std::string message;
};

/// The threads that write all recordings. Any thread may call it.
class Disk {
 public:
  explicit Disk(DiskOptions options = {});
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;
  /// Tries once more to write what waits, and drops what fails.
  ~Disk();

  /// A new, empty file. Both of these block, though never for another owner.
  [[nodiscard]] OpenedJournal create(const std::filesystem::path& path);
  /// A file that an earlier process left. Read it only after this.
  [[nodiscard]] OpenedJournal adopt(const std::filesystem::path& path);

  [[nodiscard]] DiskHealth health() const;
  /// Whether every append was safe, and its caller told, within that time.
  [[nodiscard]] bool drain(std::chrono::milliseconds within);

 private:
  OpenedJournal own(const std::filesystem::path& path, int flags, std::string_view doing);

  std::shared_ptr<WritePool> pool_;
};

}  // namespace phalanx::server
