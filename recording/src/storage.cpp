#include "phalanx/proto/storage.hpp"

#include <cerrno>
#include <system_error>

#include "phalanx/sim/diagnostics.hpp"
#include "system_file.hpp"

namespace phalanx::proto {
namespace {

/// Visual C++'s `string()` throws on a letter that the system's code page lacks.
std::string quoted_path(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return sim::quote(std::string(text.begin(), text.end()));
}

sim::Error file_error(std::string_view doing, const std::filesystem::path& path,
                      std::error_code why = {errno, std::generic_category()}) {
  return {"cannot " + std::string(doing) + " " + quoted_path(path) + ": " + why.message()};
}

sim::Result<> check_no_marker(const std::filesystem::path& path) {
  std::error_code ignored;
  std::filesystem::path marker = std::filesystem::weakly_canonical(path, ignored);
  if (marker.extension() != ".phx" ||
      (!exists(marker.replace_extension(first_release_marker_extension), ignored) &&
       !exists(marker.replace_extension(marker_extension), ignored)))
    return {};
  return sim::Error{"cannot write " + quoted_path(path) + ": a server has not finished its match, as " +
                    quoted_path(marker.filename()) + " shows"};
}

/// Empties a file once it is known to be nobody else's. A pipe or a device is left as it is.
sim::Result<> claim_file(std::FILE* file, const std::filesystem::path& path) {
  if (!system_file::is_regular(file)) return {};
  if (!system_file::lock(file))
    return sim::Error{"cannot write " + quoted_path(path) + ": another process is writing it"};
  if (auto unmarked = check_no_marker(path); !unmarked) return unmarked;
  if (!system_file::make_empty(file)) return file_error("create", path);
  return {};
}

}  // namespace

sim::Result<> MemorySink::append(std::string_view bytes) {
  bytes_ += bytes;
  return {};
}

sim::Result<std::string> MemorySource::read(std::uint64_t offset, std::size_t bytes) {
  return std::string(bytes_.substr(offset, bytes));
}

sim::Result<FileSink> FileSink::create(const std::filesystem::path& path, IfExists if_exists) {
  if (const auto unmarked = check_no_marker(path); !unmarked) return unmarked.error();
  OpenFile file = system_file::open_to_append(path, if_exists);
  if (!file) return file_error("create", path);
  if (const auto claimed = claim_file(file.get(), path); !claimed) return claimed.error();
  return FileSink(std::move(file), path);
}

sim::Result<> FileSink::append(std::string_view bytes) {
  sim::ensure(file_ != nullptr, "nothing is appended to a closed file");
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
      std::fflush(file_.get()) != 0)
    return file_error("write", path_);
  return {};
}

sim::Result<> FileSink::close() {
  if (file_ && std::fclose(file_.release()) != 0) return file_error("write", path_);
  return {};
}

sim::Result<FileSource> FileSource::open(const std::filesystem::path& path) {
  std::error_code why;
  const std::uint64_t size = std::filesystem::file_size(path, why);
  if (why) return file_error("open", path, why);
  OpenFile file = system_file::open_to_read(path);
  if (!file) return file_error("open", path);
  return FileSource(std::move(file), path, size);
}

sim::Result<std::string> FileSource::read(std::uint64_t offset, std::size_t bytes) {
  if (!system_file::seek(file_.get(), offset)) return file_error("read", path_);
  std::string read(bytes, '\0');
  if (std::fread(read.data(), 1, bytes, file_.get()) == bytes) return read;
  if (std::ferror(file_.get()) != 0) return file_error("read", path_);
  return sim::Error{"cannot read " + quoted_path(path_) + ": it has shrunk"};
}

}  // namespace phalanx::proto
