#include <nlohmann/json.hpp>

#include <deque>
#include <sstream>

#include "maps/drawing.hpp"
#include "maps/element.hpp"

namespace phalanx::content::maps {
namespace {

/// The tag of each entry of a list.
std::string tag_in_list(const std::string& list) {
  static const std::map<std::string, std::string> tags{{"tilesets", "tileset"},
                                                       {"tiles", "tile"},
                                                       {"objects", "object"},
                                                       {"chunks", "chunk"},
                                                       {"properties", "property"}};
  const auto found = tags.find(list);
  return found != tags.end() ? found->second : list;
}

/// Builds the elements while the text is parsed, which gives each its line and stops at a limit.
class ElementBuilder final : public nlohmann::json::json_sax_t {
 public:
  ElementBuilder(std::string_view text, const sim::Origin& file)
      : stream_(std::string(text)), position_(text, file) {}

  Element build() && {
    nlohmann::json::sax_parse(stream_, this);
    return std::move(root_);
  }

  bool null() override { return open_.back().lists == 0 || add("null"); }
  bool boolean(bool value) override { return add(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) override { return add(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) override { return add(std::to_string(value)); }
  bool number_float(double value, const std::string& /*digits*/) override {
    return add(nlohmann::json(value).dump());
  }
  bool string(std::string& value) override { return add(value); }
  bool binary(nlohmann::json::binary_t& /*value*/) override { return false; }
  bool key(std::string& name) override {
    position_.count(open_.size());
    open_.back().key = std::move(name);
    open_.back().value = nullptr;
    return true;
  }
  bool start_array(std::size_t /*entries*/) override {
    position_.count(open_.size() + ++open_.back().lists);
    return true;
  }
  bool end_array() override {
    --open_.back().lists;
    return true;
  }
  bool start_object(std::size_t /*members*/) override {
    Element element{.origin = position_.at(static_cast<std::size_t>(stream_.tellg()))};
    position_.count(open_.size());
    // A long key would otherwise be copied for each entry of its list.
    if (!open_.empty()) element.tag = open_.back().key.substr(0, longest_tag);
    if (!open_.empty() && open_.back().lists > 0) element.tag = tag_in_list(element.tag);
    open_.push_back({std::move(element)});
    return true;
  }
  bool end_object() override {
    Element element = std::move(open_.back().element);
    open_.pop_back();
    const bool is_old_form =
        element.tag == "properties" || element.tag == "tiles" || element.tag == "tileproperties";
    if (is_old_form && (!element.attributes.empty() || !element.children.empty()))
      throw Fault(
          element.origin,
          "this is the JSON of Tiled 1.1 or earlier; open the file in a newer Tiled, and save it again");
    if (element.tag == "layers" || open_.empty()) {
      element.tag = element.text("type") == "tilelayer" ? "layer" : element.text("type");
      element.attributes.erase("type");
    }
    (open_.empty() ? root_ : open_.back().element.children.emplace_back()) = std::move(element);
    return true;
  }
  bool parse_error(std::size_t at, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    throw Fault(position_.at(at - 1), "this is not valid JSON, at byte " + std::to_string(at));
  }

 private:
  static constexpr std::size_t longest_tag = 15;

  struct OpenObject {
    Element element;
    std::string key;
    /// The attribute of that key, once it has one.
    std::string* value = nullptr;
    /// How many lists are open under that key.
    std::size_t lists = 0;
  };

  /// A list of numbers becomes CSV.
  bool add(const std::string& text) {
    OpenObject& object = open_.back();
    if (object.value == nullptr) object.value = &(object.element.attributes[object.key] = "");
    object.value->append(text).append(object.lists > 0 ? "," : "");
    return true;
  }

  std::istringstream stream_;
  ParsePosition position_;
  /// A deque, so that `value` stays where it is while objects open.
  std::deque<OpenObject> open_;
  Element root_;
};

}  // namespace

Element parse_json(std::string_view text, const sim::Origin& file) {
  return ElementBuilder(text, file).build();
}

}  // namespace phalanx::content::maps
