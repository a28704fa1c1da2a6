#include "phalanx/proto/field_writer.hpp"

namespace phalanx::proto {

void FieldWriter::fixed64(int field, std::uint64_t value) {
  if (value == 0) return;
  tag(field, Type::fixed64);
  for (unsigned shift = 0; shift < 64; shift += 8) out_->push_back(static_cast<char>(value >> shift));
}

void FieldWriter::bytes(int field, std::string_view value) {
  if (value.empty()) return;
  tag(field, Type::delimited);
  varint(value.size());
  out_->append(value);
}

void FieldWriter::packed_sint32(int field, std::span<const std::int32_t> values) {
  if (values.empty()) return;
  message(field, [&] {
    for (const std::int32_t value : values) varint(zigzag(value));
  });
}

void FieldWriter::close(std::size_t start) {
  const std::size_t length = out_->size() - start - 1;
  if (length < 0x80) {
    (*out_)[start] = static_cast<char>(length);
    return;
  }
  std::string prefix;
  FieldWriter(prefix).varint(length);
  out_->replace(start, 1, prefix);
}

}  // namespace phalanx::proto
