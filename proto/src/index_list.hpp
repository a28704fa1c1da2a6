#pragma once

#include <google/protobuf/repeated_field.h>

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

/// An index list, which docs/state.md calls a place list, names ascending rows or cells. An entry n >= 0
/// skips n of them and names the next one; an entry n < 0 names the next -n.
namespace phalanx::proto {

using IndexList = google::protobuf::RepeatedField<std::int32_t>;

class IndexListWriter {
 public:
  void clear() {
    entries_.clear();
    cursor_ = 0;
  }

  void add(std::uint64_t place) {
    if (place != cursor_) {
      entries_.push_back(static_cast<std::int32_t>(place - cursor_));
    } else if (entries_.empty() || entries_.back() >= 0) {
      entries_.push_back(-1);
    } else {
      --entries_.back();
    }
    cursor_ = place + 1;
  }

  [[nodiscard]] std::span<const std::int32_t> entries() const { return entries_; }

 private:
  std::vector<std::int32_t> entries_;
  std::uint64_t cursor_ = 0;
};

class IndexListReader {
 public:
  static constexpr std::uint64_t no_more = std::numeric_limits<std::uint64_t>::max();

  explicit IndexListReader(const IndexList& list) : list_(&list) {}

  std::uint64_t next() {
    if (run_left_ == 0) {
      if (entries_read_ == list_->size()) return no_more;
      const std::int64_t entry = list_->Get(entries_read_++);
      if (entry >= 0) cursor_ += entry;
      run_left_ = entry >= 0 ? 1 : -entry;
    }
    --run_left_;
    return cursor_++;
  }

 private:
  const IndexList* list_;
  int entries_read_ = 0;
  std::int64_t run_left_ = 0;
  std::uint64_t cursor_ = 0;
};

struct IndexListExtent {
  std::uint64_t count = 0;
  /// This is one past the last index.
  std::uint64_t end = 0;
};

/// This costs the length of the list, however many places it claims.
inline IndexListExtent extent_of(const IndexList& list) {
  IndexListExtent extent;
  for (const std::int64_t entry : list) {
    extent.count += entry >= 0 ? 1 : -entry;
    extent.end += entry >= 0 ? entry + 1 : -entry;
  }
  return extent;
}

}  // namespace phalanx::proto
