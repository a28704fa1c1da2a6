#include "phalanx/proto/storage.hpp"

#include <cerrno>
#include <system_error>

#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::proto {
namespace {

sim::Error file_error(std::string_view doing, const std::filesystem::path& path,
                      std::error_code why = {errno, std::generic_category()}) {
  return {"cannot " + std::string(doing) + " " + sim::quote(path.string()) + ": " + why.message()};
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
  OpenFile file(std::fopen(path.c_str(), if_exists == IfExists::refuse ? "wbx" : "wb"), std::fclose);
  if (!file) return file_error("create", path);
  return FileSink(std::move(file), path);
}

sim::Result<> FileSink::append(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
      std::fflush(file_.get()) != 0)
    return file_error("write", path_);
  return {};
}

sim::Result<FileSource> FileSource::open(const std::filesystem::path& path) {
  std::error_code why;
  const std::uint64_t size = std::filesystem::file_size(path, why);
  if (why) return file_error("open", path, why);
  OpenFile file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) return file_error("open", path);
  return FileSource(std::move(file), path, size);
}

sim::Result<std::string> FileSource::read(std::uint64_t offset, std::size_t bytes) {
  if (std::fseek(file_.get(), static_cast<long>(offset), SEEK_SET) != 0) return file_error("read", path_);
  std::string read(bytes, '\0');
  if (std::fread(read.data(), 1, bytes, file_.get()) == bytes) return read;
  if (std::ferror(file_.get()) != 0) return file_error("read", path_);
  return sim::Error{"cannot read " + sim::quote(path_.string()) + ": it has shrunk"};
}

}  // namespace phalanx::proto
