#include "disk.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "phalanx/sim/diagnostics.hpp"
#include "write_pool.hpp"

namespace phalanx::server {
namespace {

OpenedJournal not_opened(std::string_view doing, const std::filesystem::path& path, int cause = errno) {
  if (cause == EWOULDBLOCK)
    return {std::nullopt, OpenFailure::held_by_another,
            sim::quote(path.string()) + " is held by another server"};
  OpenFailure failure = OpenFailure::other;
  if (cause == EEXIST) failure = OpenFailure::exists;
  if (cause == ENOENT && doing != "create") failure = OpenFailure::missing;
  return {std::nullopt, failure, disk_error(doing, path, cause).message};
}

}  // namespace

JournalFile::JournalFile(std::shared_ptr<WritePool> pool, std::shared_ptr<WriteQueue> queue)
    : pool_(std::move(pool)), queue_(std::move(queue)) {}

JournalFile& JournalFile::operator=(JournalFile&& other) noexcept {
  close();
  pool_ = std::move(other.pool_);
  queue_ = std::move(other.queue_);
  return *this;
}

JournalFile::~JournalFile() { close(); }

sim::Result<> JournalFile::truncate(std::uint64_t sound_bytes) {
  sim::ensure(queue_ && sound_bytes <= queue_->safe_bytes, "an open journal is cut, and never stretched");
  const int file = queue_->file.number();
  if (::ftruncate(file, static_cast<off_t>(sound_bytes)) != 0) return disk_error("cut", queue_->path);
  queue_->safe_bytes = sound_bytes;
  // The last owner may have died between a write and its sync, and the match is about to rest on that write.
  if (pool_->options().fsync && ::fdatasync(file) != 0) return disk_error("sync", queue_->path);
  return {};
}

void JournalFile::append(std::string bytes, std::function<void(std::size_t)> on_stored) {
  sim::ensure(queue_ != nullptr, "a closed journal takes nothing");
  pool_->append(queue_, {std::move(bytes), std::move(on_stored), std::chrono::steady_clock::now()});
}

void JournalFile::close() {
  if (queue_) pool_->close(*std::exchange(queue_, nullptr));
}

Disk::Disk(DiskOptions options) : pool_(std::make_shared<WritePool>(options)) {}

Disk::~Disk() { pool_->stop(); }

OpenedJournal Disk::create(const std::filesystem::path& path) {
  OpenedJournal opened = own(path, O_CREAT | O_EXCL, "create");
  if (!opened.file || !pool_->options().fsync) return opened;
  const sim::Result<> synced = sync_folder_of(path);
  if (synced) return opened;
  ::unlink(path.c_str());
  return {std::nullopt, OpenFailure::other, synced.error().message};
}

OpenedJournal Disk::adopt(const std::filesystem::path& path) { return own(path, 0, "open"); }

OpenedJournal Disk::own(const std::filesystem::path& path, int flags, std::string_view doing) {
  auto queue = std::make_shared<WriteQueue>();
  queue->path = path;
  queue->file = Descriptor(path, O_RDWR | flags);
  if (!queue->file.is_open()) return not_opened(doing, path);
  struct stat status{};
  if (::flock(queue->file.number(), LOCK_EX | LOCK_NB) != 0 || ::fstat(queue->file.number(), &status) != 0)
    return not_opened("lock", path);
  // Between the opening and the lock, another owner may have had the file, and removed it or written to it.
  if (status.st_nlink == 0) return not_opened(doing, path, ENOENT);
  if ((flags & O_EXCL) != 0 && status.st_size != 0) return not_opened(doing, path, EEXIST);
  queue->safe_bytes = status.st_size;
  return {JournalFile(pool_, std::move(queue))};
}

DiskHealth Disk::health() const { return pool_->health(); }

bool Disk::drain(std::chrono::milliseconds within) { return pool_->drain(within); }

}  // namespace phalanx::server
