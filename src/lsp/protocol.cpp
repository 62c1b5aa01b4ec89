#include "lsp/protocol.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

namespace fsmcheck::lsp {
namespace {

constexpr std::string_view kFileScheme = "file://";

bool startsCharacter(char byte) { return (byte & 0xC0) != 0x80; }
size_t unitsOf(char byte) { return startsCharacter(byte) ? (static_cast<unsigned char>(byte) >= 0xF0 ? 2 : 1) : 0; }

/// The start of `text` whose bytes weigh that much.
std::string_view prefixWeighing(std::string_view text, size_t weight, auto weigh) {
  size_t at = 0;
  for (size_t sum = 0; at < text.size() && (sum += weigh(text[at])) <= weight;) ++at;
  return text.substr(0, at);
}

}  // namespace

std::optional<Json> readMessage(std::FILE* input) {
  constexpr std::string_view kLength = "Content-Length:";
  size_t length = 0;
  for (std::array<char, 1024> buffer{};;) {
    if (!std::fgets(buffer.data(), buffer.size(), input)) return std::nullopt;
    const std::string line(absl::StripAsciiWhitespace(buffer.data()));
    if (line.empty()) break;
    if (absl::StartsWithIgnoreCase(line, kLength.data()) && !absl::SimpleAtoi(line.substr(kLength.size()), &length))
      return std::nullopt;
  }
  if (length > 2 * Sources::kMaxFileBytes) return std::nullopt;
  std::string body(length, '\0');
  if (std::fread(body.data(), 1, length, input) != length) return std::nullopt;
  return Json::parse(body, nullptr, false);
}

void writeMessage(std::FILE* output, Json message) {
  message["jsonrpc"] = "2.0";
  const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  const std::string whole = fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
  std::fwrite(whole.data(), 1, whole.size(), output);
  std::fflush(output);
}

std::string pathOf(const std::string& uri) {
  if (!uri.starts_with(kFileScheme)) return uri;
  std::string path;
  for (size_t at = kFileScheme.size(); at < uri.size(); ++at) {
    const bool isEscape =
        uri[at] == '%' && at + 2 < uri.size() && absl::ascii_isxdigit(uri[at + 1]) && absl::ascii_isxdigit(uri[at + 2]);
    path += isEscape ? absl::HexStringToBytes(uri.substr(at + 1, 2)) : std::string(1, uri[at]);
    if (isEscape) at += 2;
  }
  return std::filesystem::path(path).lexically_normal();
}

std::string uriOf(const std::string& path) {
  if (!path.starts_with('/')) return path;
  std::string uri(kFileScheme);
  for (const char byte : std::filesystem::path(path).lexically_normal().string()) {
    const bool isPlain = absl::ascii_isalnum(byte) || absl::StrContains("/-._~", byte);
    uri += isPlain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return uri;
}

size_t utf16Length(std::string_view text) {
  size_t units = 0;
  for (const char byte : text) units += unitsOf(byte);
  return units;
}

Json positionAt(const Source& source, uint32_t offset) {
  const uint32_t number = source.locate(offset).line;
  const Place line = source.line(number);
  return {{"line", number - 1}, {"character", utf16Length(line.text().substr(0, offset - line.offset))}};
}

Json rangeOf(Place place) {
  return {{"start", positionAt(*place.source, place.offset)},
          {"end", positionAt(*place.source, place.offset + place.length)}};
}

Json locationOf(Place place) { return {{"uri", uriOf(place.source->path())}, {"range", rangeOf(place)}}; }

uint32_t offsetOf(const Source& source, const Json& position) {
  const Place line = source.line(position.at("line").get<uint32_t>() + 1);
  return line.offset + prefixWeighing(line.text(), position.at("character"), unitsOf).size();
}

Json rangeOf(const Diagnostic& diagnostic) {
  const auto at = [&](uint32_t column) -> Json {
    return {{"line", std::max(diagnostic.location.line, 1U) - 1},
            {"character", utf16Length(prefixWeighing(diagnostic.sourceLine, column, startsCharacter))}};
  };
  const uint32_t start = std::max(diagnostic.location.column, 1U) - 1;
  return {{"start", at(start)}, {"end", at(start + diagnostic.width)}};
}

Json toLsp(const Diagnostic& diagnostic) {
  return {{"range", rangeOf(diagnostic)},
          {"severity", static_cast<int>(diagnostic.severity) + 1},
          {"source", "fsmcheck"},
          {"message", diagnostic.hint.empty() ? diagnostic.message : diagnostic.message + "\n" + diagnostic.hint}};
}

Json toLspIn(const std::string& path, const Diagnostic& diagnostic) {
  const Location& at = diagnostic.location;
  if (at.file.empty() || at.file == path) return toLsp(diagnostic);
  Json shown =
      toLsp({diagnostic.severity, {}, fmt::format("{}:{}: {}", at.file, at.line, diagnostic.message), diagnostic.hint});
  shown["relatedInformation"] = Json::array(
      {{{"location", {{"uri", uriOf(at.file)}, {"range", rangeOf(diagnostic)}}}, {"message", diagnostic.message}}});
  return shown;
}

}  // namespace fsmcheck::lsp
