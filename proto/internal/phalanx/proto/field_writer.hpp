#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace phalanx::proto {

/// Appends protobuf fields to a string. What every tick sends is written this way, since building a message
/// to serialise costs a small battle more than its step. Like proto3, it leaves out zeros and empty lists.
class FieldWriter {
 public:
  explicit FieldWriter(std::string& out) : out_(&out) {}

  /// Writes a field of an `int`, `uint` or enum type.
  void number(int field, std::int64_t value) {
    if (value != 0) present_number(field, value);
  }
  /// Writes an `optional` field, even if it is zero.
  void present_number(int field, std::int64_t value) {
    tag(field, Type::varint);
    varint(static_cast<std::uint64_t>(value));
  }
  void sint32(int field, std::int32_t value) { number(field, zigzag(value)); }
  void fixed64(int field, std::uint64_t value);
  void bytes(int field, std::string_view value);
  void packed_sint32(int field, std::span<const std::int32_t> values);

  /// `write` adds the fields of the message to this same writer.
  template <class Write>
  void message(int field, const Write& write) {
    tag(field, Type::delimited);
    const std::size_t start = out_->size();
    out_->push_back(0);
    write();
    close(start);
  }

 private:
  enum class Type : std::uint8_t { varint, fixed64, delimited };

  static std::uint32_t zigzag(std::int32_t value) {
    return static_cast<std::uint32_t>(value) << 1U ^ static_cast<std::uint32_t>(value >> 31);
  }
  void tag(int field, Type type) {
    varint(static_cast<std::uint64_t>(field) << 3U | static_cast<unsigned>(type));
  }
  void varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) out_->push_back(static_cast<char>(value | 0x80U));
    out_->push_back(static_cast<char>(value));
  }
  /// Puts the length of what follows in place of the byte at `start`.
  void close(std::size_t start);

  std::string* out_;
};

}  // namespace phalanx::proto
