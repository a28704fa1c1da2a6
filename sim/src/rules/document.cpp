#include "phalanx/sim/document.hpp"

#include <algorithm>
#include <utility>

#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::sim {
namespace {

constexpr std::size_t count_bytes = 4;
constexpr std::size_t number_bytes = 8;

Node make_node(Node::Kind kind, std::int64_t number, Origin origin) {
  return {.kind = kind, .number = number, .origin = std::move(origin)};
}

auto place_of_member(auto& children, std::string_view name) {
  return std::ranges::lower_bound(children, name, {},
                                  [](const Node& node) { return std::string_view(node.key); });
}

void put_number(std::string& out, std::uint64_t value, std::size_t bytes) {
  for (std::size_t i = 0; i < bytes; ++i) out.push_back(static_cast<char>(value >> (8 * i)));
}

void put_text(std::string& out, std::string_view text) {
  put_number(out, text.size(), count_bytes);
  out += text;
}

void put_node(std::string& out, const Node& node) {
  put_number(out, static_cast<std::uint64_t>(node.kind), 1);
  if (node.kind == Node::Kind::text) {
    put_text(out, node.text);
  } else if (node.kind == Node::Kind::table || node.kind == Node::Kind::list) {
    put_number(out, node.children.size(), count_bytes);
    for (const Node& child : node.children) {
      if (node.kind == Node::Kind::table) put_text(out, child.key);
      put_node(out, child);
    }
  } else {
    put_number(out, static_cast<std::uint64_t>(node.number), number_bytes);
  }
}

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  Result<Node> whole() && {
    Node root = node(0);
    if (!rest_.empty()) fail("bytes follow its end");
    if (fault_ != nullptr) return Error{std::string("malformed document: ") + fault_};
    return root;
  }

 private:
  void fail(const char* fault) {
    if (fault_ == nullptr) fault_ = fault;
    rest_ = {};
  }

  std::string_view take(std::uint64_t bytes) {
    if (bytes > rest_.size()) {
      fail("it is cut short");
      return {};
    }
    const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(bytes));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::uint64_t number(std::size_t bytes) {
    std::uint64_t value = 0;
    std::size_t shift = 0;
    for (const char byte : take(bytes)) {
      value |= std::uint64_t{static_cast<std::uint8_t>(byte)} << shift;
      shift += 8;
    }
    return value;
  }

  std::string text() { return std::string(take(number(count_bytes))); }

  void children(Node& parent, std::size_t depth) {
    const bool keyed = parent.kind == Node::Kind::table;
    for (std::uint64_t left = number(count_bytes); left > 0 && fault_ == nullptr; --left) {
      std::string key = keyed ? text() : std::string();
      if (keyed && !parent.children.empty() && key <= parent.children.back().key)
        fail("keys are out of order");
      parent.children.push_back(node(depth + 1));
      parent.children.back().key = std::move(key);
    }
  }

  Node node(std::size_t depth) {
    if (depth > limits::max_document_depth) fail("it is nested too deeply");
    Node read{.kind = static_cast<Node::Kind>(number(1))};
    switch (read.kind) {
      case Node::Kind::table:
      case Node::Kind::list: children(read, depth); break;
      case Node::Kind::text: read.text = text(); break;
      case Node::Kind::integer:
      case Node::Kind::decimal:
      case Node::Kind::flag: read.number = static_cast<std::int64_t>(number(number_bytes)); break;
      default: fail("a value is of no known kind");
    }
    const bool whole_decimal = read.kind == Node::Kind::decimal && read.number % Fixed::scale == 0;
    const bool odd_flag = read.kind == Node::Kind::flag && read.number != 0 && read.number != 1;
    if (whole_decimal || odd_flag) fail("a value is not in canonical form");
    return read;
  }

  std::string_view rest_;
  const char* fault_ = nullptr;
};

}  // namespace

Node Node::make_table(Origin origin) { return make_node(Kind::table, 0, std::move(origin)); }
Node Node::make_list(Origin origin) { return make_node(Kind::list, 0, std::move(origin)); }
Node Node::make_flag(bool value, Origin origin) {
  return make_node(Kind::flag, value ? 1 : 0, std::move(origin));
}

Node Node::make_text(std::string text, Origin origin) {
  return {.kind = Kind::text, .text = std::move(text), .origin = std::move(origin)};
}

Node Node::make_integer(std::int64_t value, Origin origin) {
  return make_node(Kind::integer, value, std::move(origin));
}

Node Node::make_decimal(std::int64_t thousandths, Origin origin) {
  if (thousandths % Fixed::scale == 0) return make_integer(thousandths / Fixed::scale, std::move(origin));
  return make_node(Kind::decimal, thousandths, std::move(origin));
}

const Node* Node::find(std::string_view name) const {
  const auto found = place_of_member(children, name);
  return kind == Kind::table && found != children.end() && found->key == name ? &*found : nullptr;
}

Node* Node::find(std::string_view name) { return const_cast<Node*>(std::as_const(*this).find(name)); }

Node& Node::set(std::string name, Node value) {
  ensure(kind == Kind::table, "only a table has members");
  value.key = std::move(name);
  const auto place = place_of_member(children, value.key);
  if (place != children.end() && place->key == value.key) return *place = std::move(value);
  return *children.insert(place, std::move(value));
}

std::string encode(const Node& node) {
  std::string bytes;
  put_node(bytes, node);
  return bytes;
}

Result<Node> decode(std::string_view bytes) { return Decoder(bytes).whole(); }

}  // namespace phalanx::sim
