// One self-contained page with the verdicts, the diagrams, and each trace to step through.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "report/answer.hpp"
#include "report/json_writer.hpp"
#include "report/picture/graphviz.hpp"

namespace fsmcheck::report {

/// The files page.html, page.css, diagram.js and page.js beside this one. The page joins the scripts in that order.
extern const std::string_view kPageHtml, kPageCss, kDiagramJs, kPageJs;

class Page {
 public:
  Page();

  /// `answers` are those of one spec.
  void add(const Spec& spec, std::span<const Answer> answers, const LayOut& layOut = laidOut);
  /// A spec that has errors.
  void add(const std::string& file, const InputError& error);

  /// Nothing can be added after this.
  std::string text(std::span<const Answer> all);

 private:
  JsonWriter json_;  // What page.js reads.
};

}  // namespace fsmcheck::report
