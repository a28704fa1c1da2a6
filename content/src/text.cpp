#include "text.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cstdint>

#include "phalanx/content/printable.hpp"
#include "phalanx/sim/state.hpp"

namespace phalanx::content {
namespace {

constexpr char16_t byte_order_mark = u'\uFEFF';
/// What ICU puts in the place of bytes that are no character.
constexpr char16_t replacement_character = u'\uFFFD';

std::string to_utf8(const icu::UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

template <const icu::Normalizer2* (*Form)(UErrorCode&)>
std::string normalize(const icu::UnicodeString& text) {
  UErrorCode status = U_ZERO_ERROR;
  // A static shows ThreadSanitizer the order that ICU keeps out of its sight.
  static const icu::Normalizer2* const normalizer = Form(status);
  if (normalizer == nullptr) sim::broken_invariant("ICU has its data");
  return to_utf8(normalizer->normalize(text, status));
}

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  char before = 0;
  for (const char letter : text) {
    if (letter != '\n' || before != '\r') plain += letter == '\r' ? '\n' : letter;
    before = letter;
  }
  return plain;
}

bool is_blank(UChar32 letter) { return u_isUWhiteSpace(letter) != 0 || u_charType(letter) == U_FORMAT_CHAR; }

}  // namespace

std::optional<std::string> decode_text(const std::string& bytes, const sim::Origin& file,
                                       sim::Diagnostics& diagnostics) {
  UErrorCode status = U_ZERO_ERROR;
  const auto length = static_cast<std::int32_t>(bytes.size());
  const char* marked = ucnv_detectUnicodeSignature(bytes.data(), length, nullptr, &status);
  icu::UnicodeString decoded(bytes.data(), length, marked != nullptr ? marked : "UTF-8");
  if (decoded.charAt(0) == byte_order_mark) decoded.remove(0, 1);
  std::string text = with_plain_line_ends(normalize<icu::Normalizer2::getNFCInstance>(decoded));

  const std::size_t fault = std::min(text.find(to_utf8(replacement_character)), text.find('\0'));
  if (fault == std::string::npos) return text;
  const auto line = std::ranges::count(std::string_view(text).substr(0, fault), '\n') + 1;
  diagnostics.error({file.file, static_cast<std::int32_t>(line)},
                    "this is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")");
  return std::nullopt;
}

std::string fold_case(std::string_view text) {
  return normalize<icu::Normalizer2::getNFKCCasefoldInstance>(icu::UnicodeString::fromUTF8(text));
}

std::string plain_forms(std::string_view text) {
  return normalize<icu::Normalizer2::getNFKCInstance>(
      icu::UnicodeString::fromUTF8(text).findAndReplace(u'\u2212', u'-'));
}

std::string trim(std::string_view text) {
  const icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  std::int32_t first = 0;
  std::int32_t end = letters.length();
  while (first < end && is_blank(letters[first])) ++first;
  while (first < end && is_blank(letters[end - 1])) --end;
  return to_utf8(letters.tempSubStringBetween(first, end));
}

std::string printable(std::string_view text, std::string_view stand_in) {
  const icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  icu::UnicodeString shown;
  for (std::int32_t i = 0; i < letters.length(); ++i) {
    if (u_charType(letters[i]) != U_CONTROL_CHAR) {
      shown += letters[i];
    } else {
      shown += icu::UnicodeString::fromUTF8(stand_in.empty() ? "\\x" + sim::hash_text(letters[i]).substr(14)
                                                             : std::string(stand_in));
    }
  }
  return to_utf8(shown);
}

std::string place_of(const sim::Origin& origin) {
  return (origin.file ? *origin.file : "") + (origin.line > 0 ? ":" + std::to_string(origin.line) : "");
}

}  // namespace phalanx::content
