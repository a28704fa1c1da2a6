#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

/// A message's enum keeps 0 for "unspecified", so its numbers are the simulation's plus 1. Any number
/// converts and comes back.
namespace phalanx::proto {

template <class Message, class Enum>
constexpr Message enum_to_proto(Enum value) {
  return static_cast<Message>(static_cast<std::int32_t>(static_cast<std::uint32_t>(value) + 1));
}

template <class Enum, class Message>
constexpr Enum enum_from_proto(Message value) {
  return static_cast<Enum>(static_cast<std::int32_t>(static_cast<std::uint32_t>(value) - 1));
}

/// Says whether a message's number stands for one of the simulation's `count` values.
constexpr bool is_named(std::int32_t number, std::size_t count) {
  return number >= 1 && std::cmp_less_equal(number, count);
}

}  // namespace phalanx::proto
