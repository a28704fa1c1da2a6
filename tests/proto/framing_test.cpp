#include "phalanx/proto/framing.hpp"

#include <gmock/gmock.h>

#include "phalanx/proto/compression.hpp"
#include "phalanx/v1/part.pb.h"

namespace phalanx::proto {
namespace {

using ::testing::HasSubstr;

std::vector<std::string> frames_of(std::string_view stream, std::size_t bytes_a_feed) {
  FrameReader reader;
  std::vector<std::string> frames;
  for (std::size_t at = 0; at < stream.size(); at += bytes_a_feed) {
    reader.feed(stream.substr(at, bytes_a_feed));
    while (const auto frame = *reader.next()) frames.emplace_back(*frame);
  }
  EXPECT_EQ(reader.buffered_bytes(), 0U);
  return frames;
}

v1::Part part_of(std::uint64_t total_bytes, const std::string& data) {
  v1::Part part;
  part.set_total_bytes(total_bytes);
  part.set_data(data);
  return part;
}

TEST(Framing, ALengthIsProtobufsVarint) {
  std::string stream;
  append_frame(stream, std::string(300, 'x'));
  EXPECT_EQ(stream, "\xac\x02" + std::string(300, 'x'));
}

TEST(Framing, OneByteAFeedAndAHundredFramesAFeedBehaveTheSame) {
  std::vector<std::string> payloads;
  std::string stream;
  for (std::size_t i = 0; i < 100; ++i)
    append_frame(stream, payloads.emplace_back(2 * i * i, static_cast<char>(3 * i)));
  for (const std::size_t bytes_a_feed : {std::size_t{1}, std::size_t{1000}, stream.size()})
    EXPECT_TRUE(frames_of(stream, bytes_a_feed) == payloads) << bytes_a_feed;
}

TEST(Framing, AnOversizedLengthIsRefusedBeforeItsPayloadAndForGood) {
  FrameReader reader(100);
  std::string stream;
  append_frame(stream, std::string(100, 'x'));
  reader.feed(stream + static_cast<char>(101));
  EXPECT_EQ(*reader.next(), std::string(100, 'x'));
  EXPECT_THAT(reader.next().error().message, HasSubstr("the limit is 100 bytes"));
  reader.feed(stream);
  EXPECT_FALSE(reader.next());
  EXPECT_EQ(reader.buffered_bytes(), 1U);
}

TEST(Framing, ALengthThatNeverEndsIsRefused) {
  FrameReader reader;
  reader.feed("\x80\x80\x80\x80");
  EXPECT_EQ(*reader.next(), std::nullopt);
  reader.feed("\x80");
  EXPECT_THAT(reader.next().error().message, HasSubstr("malformed"));
}

TEST(Parts, MessagesComeBackWholeFromPartsThatFitAFrame) {
  PartJoiner joiner(1000);
  for (const std::size_t bytes : {1, 68, 69, 1000}) {
    std::string message;
    for (std::size_t i = 0; i < bytes; ++i) message.push_back(static_cast<char>(i));
    std::optional<std::string> whole;
    for (const v1::Part& part : split_into_parts(message, 100)) {
      EXPECT_EQ(whole, std::nullopt);
      EXPECT_LT(part.ByteSizeLong(), 100U);
      whole = *joiner.add(part);
    }
    EXPECT_EQ(whole, message);
  }
}

TEST(Parts, ThoseThatDoNotAddUpAreRefused) {
  PartJoiner joiner(10);
  EXPECT_THAT(joiner.add(part_of(11, "a")).error().message, HasSubstr("the limit is 10"));
  EXPECT_THAT(joiner.add(part_of(4, "")).error().message, HasSubstr("empty"));
  EXPECT_TRUE(joiner.add(part_of(4, "ab")));
  EXPECT_THAT(joiner.add(part_of(5, "c")).error().message, HasSubstr("another message"));
  EXPECT_THAT(joiner.add(part_of(4, "cde")).error().message, HasSubstr("past the end"));
}

TEST(Compression, BytesComeBackUpToTheLimitAndNoFurther) {
  const std::string bytes(3'000'000, 'x');
  EXPECT_TRUE(*decompress(compress(bytes), bytes.size()) == bytes);
  EXPECT_THAT(decompress(compress(bytes), bytes.size() - 1).error().message, HasSubstr("the limit is"));
  EXPECT_EQ(*decompress(compress(""), 0), "");
}

TEST(Compression, AnythingButOneWholeFrameIsRefused) {
  const std::string frame = compress(std::string(1000, 'x'));
  for (std::size_t bytes = 0; bytes < frame.size(); ++bytes)
    EXPECT_FALSE(decompress(frame.substr(0, bytes), 5000));
  EXPECT_FALSE(decompress(frame + frame, 5000));
  // Magic, a 4-byte size of 512 MiB, and one empty block.
  const std::string boast("\x28\xb5\x2f\xfd\xa0\x00\x00\x00\x20\x01\x00\x00", 12);
  EXPECT_THAT(decompress(boast, default_max_message_bytes).error().message, HasSubstr("claims more"));
}

}  // namespace
}  // namespace phalanx::proto
