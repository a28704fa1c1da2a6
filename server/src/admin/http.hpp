#pragma once

#include <string_view>

#include "phalanx/http/http.hpp"

namespace phalanx::server {

using HttpAnswer = http::Response;

/// `code` is for programs and never changes; `message` is for people.
HttpAnswer http_error(int status, std::string_view code, std::string_view message);

}  // namespace phalanx::server
