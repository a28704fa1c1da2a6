#pragma once

#include <memory>
#include <string>

#include "load/client_context.hpp"
#include "load/tcp_connection.hpp"
#include "phalanx/client/session.hpp"

namespace phalanx::tools::load {

/// A client of the library that checks every tick's hash, and sends about one command a second.
class MirrorClient {
 public:
  MirrorClient(ClientContext& context, std::string match, std::string token);
  MirrorClient(const MirrorClient&) = delete;
  MirrorClient& operator=(const MirrorClient&) = delete;
  ~MirrorClient() { hang_up(); }

  /// Does what is due. One timer for the whole pool is much cheaper than one each.
  void update(client::Time now);

  [[nodiscard]] bool is_finished() const { return session_.status().finished; }
  [[nodiscard]] bool saw_the_end() const { return saw_the_end_; }

 private:
  void drive();
  void connect();
  void hang_up();
  void hear(const client::Notice& notice);
  void fail(const std::string& why);
  void command();

  ClientContext* context_;
  std::string match_;
  client::Session session_;
  std::shared_ptr<TcpConnection> connection_;
  client::Time wakes_at_;
  client::Time commands_at_;
  std::int32_t tallied_ticks_ = 0;
  bool is_ready_ = false;
  bool saw_the_end_ = false;
};

}  // namespace phalanx::tools::load
