// The merging of imports, and the options that apply to any format.
#include "support/imported.hpp"

namespace fsmcheck::testing {
namespace {

Lines machinesOf(const Reading& read) {
  Lines names;
  for (const syntax::Machine& machine : read.file().machines) names.push_back(machine.name.text);
  return names;
}

Lines eventsOf(const syntax::Body& body) {
  Lines names;
  for (const syntax::Event& event : body.events) names.push_back(event.name.text);
  return names;
}

TEST_CASE("foreign machines share their events") {
  const Folder folder;
  folder.write("parts/door.dot", "digraph { shut -> open [label=push] }");
  folder.write("parts/lamp.mmd", "stateDiagram\n[*] --> dark\ndark --> lit : push\nlit --> dark : wait");
  const Reading read(folder / "house.fsm", R"(import "parts/door.dot"
    import "parts/lamp.mmd" as Light initial lit accepting dark
    events wait
    machine Watch { states s; initial s; listens push })");
  CHECK(machinesOf(read) == Lines{"door", "Light", "Watch"});
  CHECK(eventsOf(read.file().body) == Lines{"wait", "push"});
  CHECK(read.file().imports.empty());
  const syntax::Body& light = read.file().machines[1].body;
  CHECK(light.events.empty());
  CHECK(light.initial.at(0).text == "lit");
  CHECK(light.accepting.at(0).text == "dark");
}

TEST_CASE("an imported machine's default transitions keep every event that it has") {
  const Folder folder;
  folder.write(
      "M.java",
      R"(class M extends FSMBehaviour { M() { registerFirstState(b, "A"); registerDefaultTransition("A", "A"); } })");
  CHECK(Reading(folder / "m.fsm", R"(import "M.java")").transitions() == Lines{"A + else, other -> A"});
}

TEST_CASE("a swapped import keeps its name") {
  const Folder folder;
  folder.write("other.dot", "digraph { x -> y }");
  const std::string text = R"(import "door.dot")";
  const Reading read(folder / "m.fsm", text, {.imports = {{"door", folder / "other.dot"}}});
  CHECK(machinesOf(read) == Lines{"door"});
  CHECK(read.states() == "x y");
  folder.write("other.fsm", "machine M { states s; events push; initial s; s + push -> s }");
  const Reading native(folder / "m.fsm", text, {.imports = {{"door", folder / "other.fsm"}}});
  CHECK(machinesOf(native) == Lines{"door"});
  CHECK(eventsOf(native.file().body) == Lines{"push"});
  folder.write("door.dot", "digraph { a -> b }");
  CHECK(refusal(folder / "m.fsm", text, {.imports = {{"dor", "x"}}}).starts_with("0: --import names 'dor', which"));
}

TEST_CASE("a file that is reached twice is declared once, without its queries") {
  const Folder folder;
  folder.write("base.fsm", "const N = 2\nmachine Base { states s; initial s }\nreach R { s }");
  folder.write("a/left.fsm", "import \"../base.fsm\"\nmachine Left { states s; initial s }");
  const Reading read(folder / "m.fsm", "import \"a/left.fsm\"\nimport \"./base.fsm\"\nimport \"base.fsm\" as Copy");
  CHECK(machinesOf(read) == Lines{"Base", "Left", "Copy"});
  CHECK(read.file().constants.size() == 1);
  CHECK(read.file().queries.empty());
}

TEST_CASE("an alias renames a machine's mentions of itself") {
  const Folder folder;
  folder.write("m.fsm", "machine M { states M; events E; initial M; M + E [M.M] -> M }");
  CHECK(Reading(folder / "top.fsm", R"(import "m.fsm" as N)").transitions() == Lines{"M + E[N.M] -> M"});
}

TEST_CASE("cycles, deep chains and missing files are refused at the import") {
  const Folder folder;
  folder.write("b.fsm", "\nimport \"a.fsm\"");
  CHECK(refusal(folder / "a.fsm", R"(import "b.fsm")") ==
        "2: " + folder / "a.fsm" + " imports itself by way of this import");
  for (int link = 0; link < 70; ++link)
    folder.write(std::to_string(link) + ".fsm", "import \"" + std::to_string(link + 1) + ".fsm\"");
  CHECK(refusal(folder / "a.fsm", R"(import "0.fsm")") == "1: imports are nested more than 64 deep");
  CHECK(refusal(folder / "a.fsm", "\n\nimport \"none.dot\"").starts_with("3: cannot read"));
  CHECK(refusal("a.txt", "") == "0: cannot read a.txt: no format has the extension .txt");
}

TEST_CASE("options set the initial and accepting states") {
  const std::string text = "digraph { a -> b -> c }";
  const Reading read("m.dot", text, {.initial = {"b"}, .accepting = {"a", "b"}});
  CHECK(read.initial() == "b");
  CHECK(read.accepting() == "a b");
  CHECK(refusal("m.dot", text, {.accepting = {"d"}}) == "0: --accepting names 'd', which is not a state of m");
}

}  // namespace
}  // namespace fsmcheck::testing
