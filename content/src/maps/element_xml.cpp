#include <pugixml.hpp>

#include "maps/drawing.hpp"
#include "maps/element.hpp"

namespace phalanx::content::maps {
namespace {

/// Adds a node's attributes and children to an element.
void take_in(Element& element, const pugi::xml_node& node, ParsePosition& position, std::size_t depth) {
  for (const pugi::xml_attribute& attribute : node.attributes()) {
    position.count(depth);
    element.attributes[attribute.name()] = attribute.value();
  }
  const std::string_view own_tag = node.name();
  const bool holds_tiles = own_tag == "data" || own_tag == "chunk";
  for (const pugi::xml_node& child : node.children()) {
    const std::string_view tag = child.name();
    if (child.type() != pugi::node_element) {
      element.attributes[holds_tiles ? "data" : "value"] += child.value();
    } else if (holds_tiles && tag == "tile") {
      element.attributes["data"].append(child.attribute("gid").as_string("0")).append(",");
    } else {
      const sim::Origin origin = position.at(static_cast<std::size_t>(child.offset_debug()));
      position.count(depth);
      const bool is_wrapper = tag == "properties" || tag == "data";
      take_in(is_wrapper ? element : element.children.emplace_back(Element{std::string(tag), origin}), child,
              position, depth + 1);
    }
  }
}

}  // namespace

// pugixml skips a document type, so no entity that one declares is ever expanded or fetched.
Element parse_xml(std::string_view text, const sim::Origin& file) {
  ParsePosition position(text, file);
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed)
    throw Fault(position.at(static_cast<std::size_t>(parsed.offset)),
                std::string("this is not valid XML: ") + parsed.description());
  const pugi::xml_node node = document.document_element();
  Element root{node.name(), position.at(static_cast<std::size_t>(node.offset_debug()))};
  take_in(root, node, position, 1);
  return root;
}

}  // namespace phalanx::content::maps
