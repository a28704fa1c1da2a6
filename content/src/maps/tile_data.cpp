#include "maps/tile_data.hpp"

#include <openssl/evp.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <charconv>

#include "maps/drawing.hpp"

namespace phalanx::content::maps {
namespace {

using Bytes = std::vector<std::uint8_t>;
using TileIds = std::vector<std::uint32_t>;

constexpr std::size_t bytes_a_tile = 4;

sim::Result<TileIds> from_csv(std::string_view text) {
  constexpr std::string_view gaps = ", \t\r\n";
  TileIds ids;
  for (std::size_t at = text.find_first_not_of(gaps); at != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(gaps, at) - at);
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), ids.emplace_back());
    if (error != std::errc() || end != word.data() + word.size())
      return sim::Error{"has " + sim::quote(word) + " where the id of a tile should be"};
    at = text.find_first_not_of(gaps, at + word.size());
  }
  return ids;
}

sim::Result<Bytes> from_base64(std::string_view text) {
  Bytes letters(text.begin(), text.end());
  std::erase_if(letters, [](std::uint8_t letter) { return letter <= ' '; });
  Bytes bytes(letters.size() + 1);
  const int size =
      letters.empty() ? 0 : EVP_DecodeBlock(bytes.data(), letters.data(), static_cast<int>(letters.size()));
  const auto padding = std::ranges::count(letters, '=');
  if (size < padding || padding > 2) return sim::Error{"is not valid Base64"};
  bytes.resize(static_cast<std::size_t>(size - padding));
  return bytes;
}

sim::Result<Bytes> decompress(Bytes packed, const std::string& method, std::size_t most) {
  if (method.empty()) return packed;
  Bytes bytes(most);
  std::size_t size = 0;
  bool is_whole = false;
  if (method == "zstd") {
    size = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
    is_whole = ZSTD_isError(size) == 0;
  } else if (method == "zlib" || method == "gzip") {
    constexpr int either_header = 32;
    z_stream stream{.next_in = packed.data(),
                    .avail_in = static_cast<uInt>(packed.size()),
                    .next_out = bytes.data(),
                    .avail_out = static_cast<uInt>(bytes.size())};
    is_whole = inflateInit2(&stream, MAX_WBITS + either_header) == Z_OK &&
               inflate(&stream, Z_FINISH) == Z_STREAM_END;
    size = stream.total_out;
    inflateEnd(&stream);
  } else {
    return sim::Error{"has the compression " + sim::quote(method) + "; the choices are gzip, zlib, zstd"};
  }
  if (!is_whole)
    return sim::Error{"has " + method + " data that is damaged, or that holds more tiles than it has cells"};
  bytes.resize(size);
  return bytes;
}

sim::Result<TileIds> decode(const Element& layer, const std::string& data, std::size_t count) {
  const std::string& encoding = layer.text("encoding");
  if (encoding.empty() || encoding == "csv") return from_csv(data);
  if (encoding != "base64")
    return sim::Error{"has the encoding " + sim::quote(encoding) + "; the choices are base64, csv"};
  sim::Result<Bytes> bytes = from_base64(data);
  if (bytes) bytes = decompress(*std::move(bytes), layer.text("compression"), count * bytes_a_tile);
  if (!bytes) return bytes.error();
  if (bytes->size() % bytes_a_tile != 0) return sim::Error{"ends in the middle of a tile"};
  TileIds ids(bytes->size() / bytes_a_tile);
  const std::uint8_t* next = bytes->data();
  for (std::uint32_t& id : ids) {
    for (std::size_t byte = 0; byte < bytes_a_tile; ++byte) id |= std::uint32_t{*next++} << (8 * byte);
  }
  return ids;
}

}  // namespace

TileIds decode_tiles(const Element& layer, const Element& holder, std::size_t count) {
  sim::Result<TileIds> ids = decode(layer, holder.text("data"), count);
  if (ids && ids->size() == count) return *std::move(ids);
  const std::string complaint =
      ids ? "has " + std::to_string(ids->size()) + " tiles for its " + std::to_string(count) + " cells"
          : ids.error().message;
  throw Fault(holder.origin, (&layer == &holder ? "layer " : "this chunk of layer ") +
                                 sim::quote(layer.text("name")) + " " + complaint);
}

}  // namespace phalanx::content::maps
