#pragma once

#include <string_view>

#include "phalanx/http/http.hpp"

namespace phalanx::server {

/// `code` is for programs and never changes; `message` is for people.
http::Response http_error(int status, std::string_view code, std::string_view message);

}  // namespace phalanx::server
