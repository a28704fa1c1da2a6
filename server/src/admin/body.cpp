#include "admin/body.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "phalanx/content/number.hpp"
#include "phalanx/content/printable.hpp"
#include "store/result_json.hpp"

namespace phalanx::server {
namespace {

constexpr std::size_t max_body_depth = 8;
constexpr std::size_t max_body_values = 250'000;
constexpr std::size_t max_errors_told = 20;
constexpr std::size_t max_told_bytes = 200;

/// Builds the document while it is parsed, so that a body past a limit is refused where it passes it.
class BodyBuilder final : public Json::json_sax_t {
 public:
  bool null() override {
    if (!open_.empty() && open_.back().node.kind == sim::Node::Kind::table) return true;
    return refuse("cannot be null");
  }
  bool boolean(bool value) override { return add(sim::Node::make_flag(value, origin())); }
  bool number_integer(std::int64_t value) override { return add(sim::Node::make_integer(value, origin())); }
  bool number_unsigned(std::uint64_t value) override {
    if (std::in_range<std::int64_t>(value)) return number_integer(static_cast<std::int64_t>(value));
    return add(sim::Node::make_text(std::to_string(value), origin()));
  }
  bool number_float(double value, const std::string& /*digits*/) override {
    sim::Diagnostics found;
    sim::Node number = content::exact_number(value, origin(), found);
    return found.errors() == 0 ? add(std::move(number)) : refuse("is too large");
  }
  bool string(std::string& value) override { return add(sim::Node::make_text(std::move(value), origin())); }
  bool binary(Json::binary_t& /*value*/) override { return false; }
  bool key(std::string& name) override {
    open_.back().next_key = std::move(name);
    return true;
  }
  bool start_object(std::size_t /*members*/) override {
    return open(sim::Node::make_table({std::make_shared<const std::string>(next_path())}));
  }
  bool end_object() override {
    std::vector<sim::Node>& members = open_.back().node.children;
    std::ranges::sort(members, {}, &sim::Node::key);
    const auto twice = std::ranges::adjacent_find(members, {}, &sim::Node::key);
    if (twice == members.end()) return close();
    open_.back().next_key = twice->key;
    return refuse("is given twice");
  }
  bool start_array(std::size_t /*entries*/) override { return open(sim::Node::make_list(origin())); }
  bool end_array() override { return close(); }
  bool parse_error(std::size_t at, const std::string& /*token*/, const Json::exception& /*error*/) override {
    result_ = sim::Error{"the body is not valid JSON, at byte " + std::to_string(at)};
    return false;
  }

  sim::Result<sim::Node> result() && { return std::move(result_); }

 private:
  struct OpenValue {
    sim::Node node;
    std::string path;
    std::string next_key;
  };

  [[nodiscard]] sim::Origin origin() const {
    return open_.empty() ? sim::Origin{} : open_.back().node.origin;
  }

  [[nodiscard]] std::string next_path() const {
    if (open_.empty()) return {};
    const auto& [node, path, next_key] = open_.back();
    if (node.kind == sim::Node::Kind::list) return path + "[" + std::to_string(node.children.size()) + "]";
    return (path + (path.empty() ? "" : ".")).substr(0, max_told_bytes) + next_key.substr(0, max_told_bytes);
  }

  bool refuse(const std::string& complaint) {
    result_ = sim::Error{(open_.empty() ? "the body" : sim::quote(next_path())) + " " + complaint};
    return false;
  }

  bool open(sim::Node node) {
    if (open_.size() == max_body_depth)
      return refuse("is nested more than " + std::to_string(max_body_depth) + " deep");
    open_.push_back({std::move(node), next_path()});
    return true;
  }

  bool close() {
    sim::Node node = std::move(open_.back().node);
    open_.pop_back();
    return add(std::move(node));
  }

  bool add(sim::Node node) {
    if (++values_ > max_body_values)
      return refuse("is past the limit of " + std::to_string(max_body_values) + " values");
    if (!open_.empty()) {
      node.key = std::exchange(open_.back().next_key, {});
      open_.back().node.children.push_back(std::move(node));
      return true;
    }
    if (node.kind != sim::Node::Kind::table) return refuse("must be a JSON object");
    result_ = std::move(node);
    return true;
  }

  std::vector<OpenValue> open_;
  std::size_t values_ = 0;
  sim::Result<sim::Node> result_;
};

}  // namespace

sim::Result<sim::Node> parse_body(std::string_view text) {
  BodyBuilder builder;
  if (!text.empty()) Json::sax_parse(text, &builder);
  return std::move(builder).result();
}

sim::Error describe_errors(const sim::Diagnostics& diagnostics) {
  std::string text;
  std::size_t told = 0;
  for (const auto& [severity, origin, message] : diagnostics.all()) {
    if (severity != sim::Diagnostic::Severity::error || told == max_errors_told) continue;
    if (told++ > 0) text += '\n';
    if (origin.file && !origin.file->empty()) text += content::printable(*origin.file) + ": ";
    text += message;
  }
  if (diagnostics.errors() > told) text += "\nand " + std::to_string(diagnostics.errors() - told) + " more";
  return {text};
}

}  // namespace phalanx::server
