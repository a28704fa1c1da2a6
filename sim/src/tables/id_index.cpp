#include "tables/id_index.hpp"

#include <bit>
#include <utility>

namespace phalanx::sim {

std::size_t IdIndex::bucket_for(Cell id) const {
  // Multiplying by the golden ratio spreads runs of ids evenly.
  const std::uint64_t spread = static_cast<std::uint32_t>(static_cast<std::uint32_t>(id) * 0x9e3779b9U);
  auto bucket = static_cast<std::size_t>(spread * buckets_.size() >> 32U);
  while (buckets_[bucket].entry != 0 && buckets_[bucket].id != id)
    bucket = (bucket + 1) & (buckets_.size() - 1);
  return bucket;
}

Row IdIndex::search(Cell id) const {
  if (const Row before_last = static_cast<Row>(last_) - static_cast<Row>(id); before_last < rows_ - last_run_)
    return rows_ - before_last;
  return buckets_.empty() ? 0 : buckets_[bucket_for(id)].entry;
}

void IdIndex::rebuild(std::span<const Cell> ids) {
  const auto id_at = [&](Row row) { return static_cast<Row>(ids[row]); };
  unbroken_ = 0;
  while (unbroken_ < rows_ && id_at(unbroken_) == unbroken_ + 1) ++unbroken_;
  last_run_ = rows_;
  while (last_run_ > unbroken_ && id_at(rows_ - 1) - id_at(last_run_ - 1) == rows_ - last_run_) --last_run_;
  buckets_.assign(std::bit_ceil(std::size_t{2} * (last_run_ - unbroken_)), {});
  for (Row row = unbroken_; row < last_run_; ++row) buckets_[bucket_for(ids[row])] = {ids[row], row + 1};
}

bool IdIndex::follow(std::span<const Cell> ids) {
  const Row rows_before = std::exchange(rows_, static_cast<Row>(ids.size()));
  const Cell last_before = std::exchange(last_, ids.empty() ? 0 : ids.back());
  const bool has_only_grown =
      rows_before == 0 || (rows_before <= rows_ && ids[rows_before - 1] == last_before);
  if (!has_only_grown || std::int64_t{last_} - last_before != rows_ - rows_before) {
    rebuild(ids);
  } else if (unbroken_ == rows_before) {
    unbroken_ = last_run_ = rows_;
  }
  return has_only_grown;
}

}  // namespace phalanx::sim
