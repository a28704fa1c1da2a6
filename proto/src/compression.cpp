#include "phalanx/proto/compression.hpp"

#include <zstd.h>

#include <memory>

#include "per_thread.hpp"

namespace phalanx::proto {

// Making a context costs more than compressing a small tick, so each thread keeps one of each kind.

std::string compress(std::string_view bytes, int level) {
  PHALANX_PER_THREAD const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                        ZSTD_freeCCtx);
  sim::ensure(context != nullptr, "zstd has memory");
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compressCCtx(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size(), level);
  sim::ensure(ZSTD_isError(size) == 0, "zstd compresses within its own bound");
  frame.resize(size);
  return frame;
}

std::string_view first_frame(std::string_view bytes) {
  const std::size_t size = ZSTD_findFrameCompressedSize(bytes.data(), bytes.size());
  return ZSTD_isError(size) == 0 ? bytes.substr(0, size) : bytes;
}

sim::Result<std::string> decompress(std::string_view frame, std::size_t max_bytes) {
  // The densest block is 4 bytes that stand for 128 KiB.
  constexpr std::size_t best_ratio = ZSTD_BLOCKSIZE_MAX / 4;

  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN ||
      ZSTD_findFrameCompressedSize(frame.data(), frame.size()) != frame.size()) {
    return sim::Error{"compressed data is not one zstd frame that states its size"};
  }
  if (size > max_bytes) {
    return sim::Error{"compressed data holds " + std::to_string(size) + " bytes; the limit is " +
                      std::to_string(max_bytes)};
  }
  if (size / best_ratio > frame.size()) return sim::Error{"compressed data claims more than it can hold"};

  PHALANX_PER_THREAD const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                        ZSTD_freeDCtx);
  sim::ensure(context != nullptr, "zstd has memory");
  std::string bytes(size, '\0');
  const std::size_t made =
      ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), frame.data(), frame.size());
  if (made != size) return sim::Error{"compressed data is malformed"};
  return bytes;
}

}  // namespace phalanx::proto
