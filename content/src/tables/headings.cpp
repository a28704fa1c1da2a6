#include "tables/headings.hpp"

#include <algorithm>
#include <array>

#include "text.hpp"

namespace phalanx::content {
namespace {

constexpr std::array<std::string_view, 6> notes_headings{"note",     "notes",  "comment",
                                                         "comments", "remark", "remarks"};

bool joins_words(char letter) { return std::string_view(" _-\n").find(letter) != std::string::npos; }

std::string snake_case(std::string_view words) {
  std::string key;
  char before = 0;
  for (const char letter : words) {
    const bool starts_word = before >= 'a' && before <= 'z' && letter >= 'A' && letter <= 'Z';
    if (starts_word || (joins_words(letter) && !joins_words(before))) key += '_';
    if (!joins_words(letter)) key += letter;
    before = letter;
  }
  return fold_case(key);
}

bool is_entry_number(const std::string& step) {
  constexpr std::size_t most_digits = 9;
  return step.size() <= most_digits && step.find_first_not_of("0123456789") == std::string::npos;
}

}  // namespace

std::string heading_letters(std::string_view heading) {
  std::string letters = fold_case(heading);
  std::erase_if(letters, joins_words);
  return letters;
}

bool is_notes_heading(std::string_view heading) {
  const std::string word = heading_letters(heading);
  return word.starts_with('#') || std::ranges::count(notes_headings, word) > 0;
}

KeyPath key_path_of(std::string_view heading) {
  const std::string text = plain_forms(heading);
  KeyPath path;
  // The keys of `meta` are the game's, so their case counts unless the heading shows that it was not kept.
  bool keeps_spelling = false;
  for (std::size_t from = 0; from <= text.size();) {
    const std::size_t end = std::min(text.find('.', from), text.size());
    const std::string step = trim(std::string_view(text).substr(from, end - from));
    if (step.empty()) return {};
    if (!path.empty() && is_entry_number(step)) {
      path.emplace_back(std::size_t{std::stoul(step)});
    } else {
      path.emplace_back(keeps_spelling ? step : snake_case(step));
    }
    keeps_spelling = keeps_spelling || (path.size() == 1 && step == "meta");
    from = end + 1;
  }
  return path;
}

}  // namespace phalanx::content
