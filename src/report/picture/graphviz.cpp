#include "report/picture/graphviz.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

#include <dlfcn.h>
#include <fmt/core.h>
#include <gvc.h>

namespace fsmcheck::report {
namespace {

constexpr const char* kTextInstead = "a .dot or .mmd file needs no layout";

/// A bundled copy is on the loader's path, and comes before the one that the build found.
void* loadGraphviz() {
  void* const onPath = dlopen(std::strrchr(FSMCHECK_LIBGVC, '/') + 1, RTLD_LAZY | RTLD_GLOBAL);
  return onPath ? onPath : dlopen(FSMCHECK_LIBGVC, RTLD_LAZY | RTLD_GLOBAL);
}

void* symbol(const char* name) {
  static void* const library = loadGraphviz();
  void* const found = library ? dlsym(library, name) : nullptr;
  if (!found) throw InputError("cannot load Graphviz's " FSMCHECK_LIBGVC, "install Graphviz");
  return found;
}

#define FSMCHECK_GRAPHVIZ(function) reinterpret_cast<decltype(&(function))>(symbol(#function))

/// Graphviz's own limits on its searches, which trade a few crossings for minutes.
std::string hurried(std::string dot) {
  return dot.insert(dot.rfind('}'), "graph [nslimit=1, nslimit1=1, mclimit=0.1, searchsize=5, splines=line];\n");
}

bool write(Agraph_t* graph, const char* layout, const std::string& format, FILE* stream) {
  static GVC_t* const context = FSMCHECK_GRAPHVIZ(gvContext)();
  const bool isWritten = FSMCHECK_GRAPHVIZ(gvLayout)(context, graph, layout) == 0 &&
                         FSMCHECK_GRAPHVIZ(gvRender)(context, graph, format.c_str(), stream) == 0;
  FSMCHECK_GRAPHVIZ(gvFreeLayout)(context, graph);
  return isWritten;
}

}  // namespace

std::string laidOut(std::string dot, const std::string& engine, const std::string& format) {
  // Sharp on a dense screen, and within a size that viewers open.
  if (format == "png") dot.insert(dot.rfind('}'), "graph [dpi=144, size=\"55,55\"];\n");

  FSMCHECK_GRAPHVIZ(agseterr)(AGMAX);  // Its warnings are about text that the user never sees.
  const std::unique_ptr<Agraph_t, decltype(&agclose)> graph(FSMCHECK_GRAPHVIZ(agmemread)(dot.c_str()),
                                                            FSMCHECK_GRAPHVIZ(agclose));
  char* bytes = nullptr;
  size_t size = 0;
  FILE* const stream = open_memstream(&bytes, &size);
  if (!stream) throw std::bad_alloc();
  const bool isWritten = graph && write(graph.get(), engine.c_str(), format, stream);
  std::fclose(stream);
  std::string file(bytes, size);
  std::free(bytes);
  if (!isWritten) throw InputError(fmt::format("Graphviz could not draw the picture as {}", format), kTextInstead);
  return file;
}

std::string rendered(const Picture& picture, const std::string& format, const LayOut& layOut) {
  constexpr size_t kMostPartsAtLeisure = 250;
  const size_t parts = partsOf(picture);
  if (parts > kMaxPictureParts) {
    throw InputError(fmt::format("the picture has {} states and arrows, over the limit of {}", parts, kMaxPictureParts),
                     kTextInstead);
  }
  return layOut(parts > kMostPartsAtLeisure ? hurried(dotText(picture)) : dotText(picture), "dot", format);
}

std::string rendered(const Sequence& sequence, const std::string& format, const LayOut& layOut) {
  if (sequence.steps() > kMaxPictureParts) {
    throw InputError(fmt::format("the trace has {} steps, over the limit of {}", sequence.steps(), kMaxPictureParts),
                     kTextInstead);
  }
  return layOut(dotText(sequence), "nop", format);
}

}  // namespace fsmcheck::report
