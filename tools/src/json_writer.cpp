#include "json_writer.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace phalanx::tools {

JsonWriter& JsonWriter::token(std::string_view written) {
  if (std::exchange(needs_comma_, true)) out_ += ',';
  out_ += written;
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  token({&bracket, 1});
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  out_ += bracket;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  text(name);
  out_ += ':';
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::text(std::string_view value) {
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  if (!std::ranges::all_of(value, is_plain)) {
    return token(nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }
  token("\"");
  out_.append(value) += '"';
  return *this;
}

}  // namespace phalanx::tools
