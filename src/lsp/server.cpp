#include "lsp/server.hpp"

#include <map>
#include <memory>

#include "fsmcheck/format.hpp"
#include "import/link/formats.hpp"
#include "lsp/features.hpp"
#include "lsp/inbox.hpp"
#include "lsp/verdicts.hpp"

namespace fsmcheck::lsp {
namespace {

enum ErrorCode : int32_t {
  kParseError = -32700,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kRequestFailed = -32803
};

Json capabilities() {
  constexpr int kWholeText = 1;
  return {{"textDocumentSync", {{"openClose", true}, {"change", kWholeText}, {"save", true}}},
          {"definitionProvider", true},
          {"referencesProvider", true},
          {"renameProvider", {{"prepareProvider", true}}},
          {"hoverProvider", true},
          {"completionProvider", {{"triggerCharacters", Json::array({"."})}}},
          {"documentSymbolProvider", true},
          {"documentFormattingProvider", true},
          {"codeActionProvider", {{"codeActionKinds", Json::array({"quickfix"})}}},
          {"codeLensProvider", Json::object()},
          {"executeCommandProvider", {{"commands", Json::array({kShowTrace, kShowReport})}}},
          {"semanticTokensProvider", {{"legend", semanticLegend()}, {"full", true}}}};
}

Json formattingOf(const Analysis& analysis) {
  const Source& source = analysis.source();
  try {
    const std::string text = formatted(source.text(), source.path());
    if (text != source.text())
      return Json::array({{{"range", rangeOf(source.place(0, source.text().size()))}, {"newText", text}}});
  } catch (const InputError&) {
    return nullptr;  // Its errors are on show already.
  }
  return Json::array();
}

class Server {
 public:
  Server(std::shared_ptr<Inbox> inbox, std::FILE* output)
      : inbox_(std::move(inbox)),
        output_(output),
        checker_([this](Checked checked) { inbox_->put(std::move(checked)); }) {}

  bool run() {
    while (!hasExited_) {
      // Keystrokes that wait behind each other are analysed once.
      if (inbox_->isEmpty()) catchUp();
      Inbox::Item item = inbox_->take();
      if (const Json* message = std::get_if<Json>(&item)) {
        receive(*message);
      } else if (Checked* checked = std::get_if<Checked>(&item)) {
        take(std::move(*checked));
      } else {
        break;
      }
    }
    return isShutDown_;
  }

 private:
  struct Document {
    std::string uri;  // As the editor spells it.
    uint64_t generation = 0;
    bool isStale = true;
    std::optional<Analysis> analysis;  // For a .fsm file, once it is needed.
    Checked checked;
  };

  void send(Json message) { writeMessage(output_, std::move(message)); }
  void ask(const char* method, Json params = nullptr) {
    Json request = {{"id", ++requests_}, {"method", method}};
    if (!params.is_null()) request["params"] = std::move(params);
    send(std::move(request));
  }
  void refuse(const Json& id, ErrorCode code, const std::string& why) {
    send({{"id", id}, {"error", {{"code", code}, {"message", why}}}});
  }
  bool clientHas(const char* capability) const { return client_.value(Json::json_pointer(capability), false); }

  void receive(const Json& message) {
    if (!message.is_object()) return refuse(nullptr, kParseError, "a message must be a JSON object");
    if (!message.contains("method")) return;  // A reply to one of the server's own requests.
    const Json id = message.value("id", Json());
    try {
      const std::string method = message.at("method");
      const Json params = message.value("params", Json::object());
      if (id.is_null()) return notice(method, params);
      std::optional<Json> result = answer(method, params);
      if (!result) return refuse(id, kMethodNotFound, "unknown method " + method);
      send({{"id", id}, {"result", std::move(*result)}});
    } catch (const Json::exception& error) {
      if (!id.is_null()) refuse(id, kInvalidParams, error.what());
    } catch (const std::exception& error) {
      if (!id.is_null()) refuse(id, kRequestFailed, error.what());
    }
  }

  void notice(const std::string& method, const Json& params) {
    hasExited_ = method == "exit";
    if (!method.starts_with("textDocument/did")) return;
    const std::string uri = params.at("textDocument").at("uri"), path = pathOf(uri);
    if (method == "textDocument/didOpen") {
      workspace_.buffers[path] = params["textDocument"].at("text");
      documents_[path].uri = uri;
    } else if (method == "textDocument/didChange" && documents_.contains(path) &&
               !params.at("contentChanges").empty()) {
      workspace_.buffers[path] = params["contentChanges"].back().at("text");
    } else if (method == "textDocument/didClose") {
      checker_.cancel(path);
      workspace_.buffers.erase(path);
      documents_.erase(path);
      publish(uri, Json::array());
    }
    // What a foreign file reads is not known here, so it waits for the others to be saved.
    const bool isSaved = method == "textDocument/didSave";
    for (auto& [own, document] : documents_) {
      if (own == path ? !isSaved : document.analysis ? document.analysis->reads(path) : isSaved)
        invalidate(own, document);
    }
  }

  void invalidate(const std::string& path, Document& document) {
    checker_.cancel(path);
    document.generation = ++generations_;
    document.isStale = true;
    document.analysis.reset();
    document.checked = {};
  }

  std::optional<Json> answer(const std::string& method, const Json& params) {
    if (method == "initialize") return initialize(params);
    if (method == "shutdown") {
      isShutDown_ = true;
      return Json();
    }
    if (method == "workspace/executeCommand") return show(params.at("command"), params.at("arguments"));
    constexpr std::string_view kOfDocument = "textDocument/";
    if (!method.starts_with(kOfDocument)) return std::nullopt;
    const std::string path = pathOf(params.at("textDocument").at("uri"));
    if (!documents_.contains(path) || !isNative(path)) return Json();
    return answerAbout(path, method.substr(kOfDocument.size()), params);
  }

  std::optional<Json> answerAbout(const std::string& path, const std::string& topic, const Json& params) {
    const Analysis& analysis = analysisOf(path);
    const auto offset = [&] { return offsetOf(analysis.source(), params.at("position")); };
    const auto line = [&](const char* end) { return params.at("range").at(end).at("line").get<uint32_t>() + 1; };
    if (topic == "completion") return completionsAt(analysis, offset());
    if (topic == "definition") return definitionAt(analysis, offset());
    if (topic == "hover") return hoverAt(analysis, offset());
    if (topic == "references") {
      return referencesAt(analysis, offset(), workspace_,
                          params.value("/context/includeDeclaration"_json_pointer, true));
    }
    if (topic == "prepareRename") return renameableAt(analysis, offset());
    if (topic == "rename") return renameAt(analysis, offset(), workspace_, params.at("newName"));
    if (topic == "documentSymbol") return outlineOf(analysis);
    if (topic == "semanticTokens/full") return semanticTokensOf(analysis);
    if (topic == "codeAction") return quickFixes(analysis, line("start"), line("end"), workspace_.buffers);
    if (topic == "formatting") return formattingOf(analysis);
    if (topic == "codeLens") return lensesOf(documents_[path].checked, documents_[path].uri);
    return std::nullopt;
  }

  Json initialize(const Json& params) {
    client_ = params.value("capabilities", Json::object());
    for (const Json& folder : params.value("workspaceFolders", Json()))
      workspace_.folders.push_back(pathOf(folder.at("uri")));
    if (const Json root = params.value("rootUri", Json()); workspace_.folders.empty() && root.is_string())
      workspace_.folders.push_back(pathOf(root));
    return {{"capabilities", capabilities()}, {"serverInfo", {{"name", "fsmcheck"}}}};
  }

  /// The result is the file's address too, for an editor that cannot be asked to open it.
  Json show(const std::string& command, const Json& arguments) {
    const auto document = documents_.find(pathOf(arguments.at(0)));
    if (document == documents_.end()) throw Refusal("that spec is not open");
    Json shown = showcase_.write(command, document->second.checked, arguments.at(1));
    if (clientHas("/window/showDocument/support")) ask("window/showDocument", shown);
    return shown;
  }

  const Analysis& analysisOf(const std::string& path) {
    std::optional<Analysis>& analysis = documents_.at(path).analysis;
    return analysis ? *analysis : analysis.emplace(path, workspace_.buffers);
  }

  void catchUp() {
    for (auto& [path, document] : documents_) {
      if (!document.isStale) continue;
      // A request that has come during the parse, as one for completion does, goes before the errors.
      if (isNative(path)) analysisOf(path);
      if (!inbox_->isEmpty()) return;
      document.isStale = false;
      // A foreign file keeps its findings until there are new ones, since lint is not instant.
      if (isNative(path)) publishAll(path, document);
      if (!isNative(path) || analysisOf(path).errorCount() == 0)
        checker_.request(path, document.generation, workspace_.buffers);
    }
  }

  void take(Checked checked) {
    const auto document = documents_.find(checked.path);
    if (document == documents_.end() || document->second.generation != checked.generation) return;
    document->second.checked = std::move(checked);
    publishAll(document->first, document->second);
    if (isNative(document->first) && clientHas("/workspace/codeLens/refreshSupport")) ask("workspace/codeLens/refresh");
  }

  void publishAll(const std::string& path, const Document& document) {
    Json all = document.checked.diagnostics;
    if (isNative(path)) {
      for (const Diagnostic& each : analysisOf(path).diagnostics()) {
        if (each.severity == Diagnostic::Severity::Error || each.location.file == path)
          all.push_back(toLspIn(path, each));
      }
    }
    publish(document.uri, std::move(all));
  }

  void publish(const std::string& uri, Json diagnostics) {
    send({{"method", "textDocument/publishDiagnostics"},
          {"params", {{"uri", uri}, {"diagnostics", std::move(diagnostics)}}}});
  }

  std::shared_ptr<Inbox> inbox_;
  std::FILE* output_;
  Json client_ = Json::object();  // Its capabilities.
  Workspace workspace_;
  std::map<std::string, Document> documents_;  // By path.
  Showcase showcase_;
  uint64_t requests_ = 0;
  uint64_t generations_ = 0;
  bool isShutDown_ = false;
  bool hasExited_ = false;
  Checker checker_;  // Last, since its thread uses the inbox.
};

}  // namespace

bool serve(std::FILE* input, std::FILE* output) {
  const auto inbox = std::make_shared<Inbox>();
  std::thread reader([inbox, input] {
    while (std::optional<Json> message = readMessage(input)) {
      const bool isLast = message->is_object() && message->value("method", Json()) == "exit";
      inbox->put(std::move(*message));
      if (isLast) return;
    }
    inbox->put({});
  });
  const bool wasShutDown = Server(inbox, output).run();
  reader.join();
  return wasShutDown;
}

}  // namespace fsmcheck::lsp
