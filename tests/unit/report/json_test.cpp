// The JSON writer, held against a JSON parser.
#include "report/json.hpp"

#include <nlohmann/json.hpp>

#include "support/catch.hpp"

namespace fsmcheck::report {

TEST_CASE("JSON is laid out inline or a member a line") {
  JsonWriter json;
  json.beginObject(JsonWriter::Layout::Lines).field("none", std::optional<int>()).key("inner").beginObject();
  json.field("list", std::vector{1, 2}).field("flag", true).end().key("empty").beginArray(JsonWriter::Layout::Lines);
  CHECK(json.end().end().take() ==
        "{\n  \"none\": null,\n  \"inner\": {\"list\": [1, 2], \"flag\": true},\n  \"empty\": []\n}\n");
}

TEST_CASE("Any bytes make a valid JSON string") {
  for (int byte = 0; byte < 256; ++byte) {
    const std::string text = {'a', static_cast<char>(byte), 'b'};
    const auto read = nlohmann::json::parse(JsonWriter().value(text).take()).get<std::string>();
    CHECK(read == (byte < 128 ? text : "a\uFFFDb"));
  }
  CHECK(JsonWriter().value("状態").take() == "\"状態\"");
}

TEST_CASE("Values keep their exact text") {
  using Kind = Value::Kind;
  JsonWriter json;
  write(json, Value{Kind::List,
                    {},
                    {{Kind::Int, "123456789012345678901234567890"}, {Kind::Real, "1/3"}, {Kind::Bool, "true"}}});
  CHECK(json.take() == "[123456789012345678901234567890, \"1/3\", true]\n");
}

}  // namespace fsmcheck::report
