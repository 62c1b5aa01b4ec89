#include "cli/layout_worker.hpp"

#include "fsmcheck/diagnostic.hpp"

namespace fsmcheck::cli {
namespace {

/// Answers each request with an error's message and a file, of which one is empty.
void serveLayouts(Link& link) {
  for (;;) {
    const std::string dot = link.text(), engine = link.text(), format = link.text();
    std::string error, file;
    try {
      file = report::laidOut(dot, engine, format);
    } catch (const InputError& failure) {
      error = failure.diagnostics().front().message;
    }
    link.put(error);
    link.put(file);
  }
}

}  // namespace

report::LayOut LayoutWorker::within(const Budget& budget) {
  return [this, &budget](const std::string& dot, const std::string& engine, const std::string& format) {
    std::string error;
    try {
      budget.check();
      if (!worker_) worker_.emplace(Worker::Job{[] {}, serveLayouts});
      worker_->obey(&budget);
      Link& link = worker_->link();
      for (const std::string* part : {&dot, &engine, &format}) link.put(*part);
      error = link.text();
      std::string file = link.text();
      worker_->obey(nullptr);
      if (error.empty()) return file;
    } catch (const Undecided& reason) {
      error = std::string("the layout was cut short: ") + reason.what();
    } catch (const Link::Broken&) {
      error = "Graphviz ended before the layout was done";
    }
    worker_.reset();
    throw InputError(error);
  };
}

}  // namespace fsmcheck::cli
