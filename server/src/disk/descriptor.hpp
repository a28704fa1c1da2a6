#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <utility>

#include "phalanx/sim/result.hpp"

namespace phalanx::server {

/// An open file. Closing it gives up its lock.
class Descriptor {
 public:
  Descriptor() = default;
  /// With the flags of open(2), and never inherited by a child's program. If it fails, errno says why.
  Descriptor(const std::filesystem::path& path, int flags);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }

  /// How many of the bytes were written. If not all, errno says why.
  [[nodiscard]] std::size_t write_at(std::uint64_t offset, std::string_view bytes) const;

 private:
  int number_ = -1;
};

sim::Error disk_error(std::string_view doing, const std::filesystem::path& path, int cause = errno);

/// Makes the file's name, or its absence, outlast a power cut.
sim::Result<> sync_folder_of(const std::filesystem::path& file);

}  // namespace phalanx::server
