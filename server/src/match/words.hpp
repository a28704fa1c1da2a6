#pragma once

#include <concepts>
#include <string>
#include <string_view>

/// The match logic is also part of the client library, which has no library for formatting.
namespace phalanx::server {

inline std::string as_word(std::string_view text) { return std::string(text); }
std::string as_word(std::integral auto number) { return std::to_string(number); }

/// Puts each value in the place of the pattern's next "{}".
template <class... Values>
std::string fill_in(std::string_view pattern, const Values&... values) {
  std::string text;
  for (const std::string& word : {as_word(values)...}) {
    const std::size_t gap = pattern.find("{}");
    text.append(pattern.substr(0, gap)).append(word);
    pattern.remove_prefix(gap == std::string_view::npos ? pattern.size() : gap + 2);
  }
  return text.append(pattern);
}

template <class Values>
std::string joined(const Values& values, std::string_view separator) {
  std::string text;
  for (const auto& value : values) text.append(text.empty() ? "" : separator).append(as_word(value));
  return text;
}

}  // namespace phalanx::server
