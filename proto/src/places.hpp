#pragma once

#include <google/protobuf/repeated_field.h>

#include <cstdint>
#include <limits>

/// A place list names ascending positions. An entry n >= 0 skips n positions and names the next one; an
/// entry n < 0 names the next -n.
namespace phalanx::proto {

using PlaceList = google::protobuf::RepeatedField<std::int32_t>;

class PlaceWriter {
 public:
  explicit PlaceWriter(PlaceList& list) : list_(&list) {}

  void add(std::uint64_t place) {
    if (place != cursor_) {
      list_->Add(static_cast<std::int32_t>(place - cursor_));
      run_ = nullptr;
    } else if (run_ == nullptr) {
      list_->Add(-1);
      run_ = list_->Mutable(list_->size() - 1);
    } else {
      --*run_;
    }
    cursor_ = place + 1;
  }

 private:
  PlaceList* list_;
  std::uint64_t cursor_ = 0;
  /// The last entry, while it is a run.
  std::int32_t* run_ = nullptr;
};

class PlaceReader {
 public:
  static constexpr std::uint64_t no_more = std::numeric_limits<std::uint64_t>::max();

  explicit PlaceReader(const PlaceList& list) : list_(&list) {}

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
  const PlaceList* list_;
  int entries_read_ = 0;
  std::int64_t run_left_ = 0;
  std::uint64_t cursor_ = 0;
};

struct PlaceExtent {
  std::uint64_t count = 0;
  /// One past the last place.
  std::uint64_t end = 0;
};

/// Costs the length of the list, however many places it claims.
inline PlaceExtent extent_of(const PlaceList& list) {
  PlaceExtent extent;
  for (const std::int64_t entry : list) {
    extent.count += entry >= 0 ? 1 : -entry;
    extent.end += entry >= 0 ? entry + 1 : -entry;
  }
  return extent;
}

}  // namespace phalanx::proto
