#pragma once

#include <source_location>
#include <string>
#include <utility>
#include <variant>

namespace phalanx::sim {

/// Stops at one of our own bugs. It throws std::logic_error, so that a server loses one match and
/// not the rest, or aborts in a build without exceptions.
[[noreturn]] void broken_invariant(const char* what,
                                   std::source_location where = std::source_location::current());

inline void ensure(bool holds, const char* what,
                   std::source_location where = std::source_location::current()) {
  if (!holds) broken_invariant(what, where);
}

/// What was wrong with an input, in words for the person who must mend it.
struct Error {
  std::string message;
};

/// A value, or the reason why there is none. `Result<>` stands for plain success.
template <class T = std::monostate>
class [[nodiscard]] Result {
 public:
  Result() = default;
  Result(T value) : held_(std::move(value)) {}
  Result(Error error) : held_(std::move(error)) {}

  explicit operator bool() const { return held_.index() == 0; }
  T& operator*() & { return std::get<0>(held_); }
  T&& operator*() && { return std::get<0>(std::move(held_)); }
  const T& operator*() const& { return std::get<0>(held_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  [[nodiscard]] const Error& error() const { return std::get<1>(held_); }

 private:
  std::variant<T, Error> held_;
};

}  // namespace phalanx::sim
