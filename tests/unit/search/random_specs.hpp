// The text of random specs with several machines that mostly keep to themselves, so that reductions have room to err.
#pragma once

#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>

namespace fsmcheck {

class RandomSpecs {
 public:
  explicit RandomSpecs(unsigned seed) : random_(seed) {}

  /// Machines with their own counters, shared variables, rendezvous, a broadcast and perhaps channels.
  std::string concurrent() {
    machines_ = 2 + pick(2);
    mayFault_ = pick(4) == 0;
    hasChannels_ = pick(3) == 0;
    top_ = pick(2) == 0 || mayFault_ ? 2 : 255;
    std::string text = fmt::format("var g: 0..{0} = 0\nvar f: bool = false\nvar a: (0..{0})[3] = 0\n", top_);
    text += "events MEET, PASS(v: 0..2), TICK, WIDE(v: 0..999)\n";
    for (int i = 0; hasChannels_ && i < 2; ++i) {
      text += fmt::format("channel c{}: fifo {} {} {{ MSG(v: 0..1) }}\n", i, 1 + pick(3),
                          oneOf({"", "", "blocking", "lossy", "duplicating"}));
    }
    for (self_ = 0; self_ < machines_; ++self_) text += machine();
    for (int i = 0, items = pick(2) * pick(5); i < items; ++i)
      text += fmt::format("{}fair M{}\n", oneOf({"", "strong "}), pick(machines_));
    return text + queries([&] {
             const int other = pick(machines_);
             const std::string state = fmt::format("M{}.s{}", other, pick(3));
             return oneOf(
                 {state, state, state, "not " + state, fmt::format("M{}.k == {}", other, pick(3)), "f", "g == 1"});
           });
  }

  /// A family over a symmetric type, whose members point at each other, with a second such type for data.
  std::string symmetric() {
    std::string text = fmt::format(R"(type Id = symmetric {}
type Data = symmetric 2
var owner: Id? = none
var seen: set of Id = {{}}
var box: Data? = none
var total: 0..{} = 0
machine P[i in Id] {{
  states s0, s1, s2; initial s0
  events GO, ASK(j: Id), PUT(d: Data)
  var peer: Id? = none
  var held: Data? = none
  var k: 0..9 = 0
)",
                                   2 + pick(2), 2 + pick(4));
    for (int i = 0, count = 3 + pick(3); i < count; ++i) {
      std::vector<std::string> guards = {"true",       "true",      "true",       "owner == none",
                                         "owner != i", "i in seen", "held == box"};
      std::vector<std::string> actions = {"owner := i",  "owner := peer",    "seen := seen + {i}",      "seen := {}",
                                          "held := box", "k := (k + 1) % 2", "total := (total + 1) % 3"};
      const std::string event = oneOf({"GO", "GO", "ASK", "PUT"});
      if (event == "ASK") guards.insert(guards.end(), {"j != i", "P[j].s1", "j in seen"});
      if (event == "ASK") actions = {"peer := j", "owner := j", "seen := seen - {j}"};
      if (event == "PUT") actions = {"box := d", "held := d"};
      if (pick(12) == 0) actions = {"total := total + 1"};
      text += fmt::format("  s{} + {} [{}] -> s{} {{ {} }}\n", i % 3, event, oneOf(guards), pick(3), oneOf(actions));
    }
    return text + "}\n" + queries([&] {
             return oneOf({"(all i in Id: P[i].s1)", "(count i in Id: P[i].s2) == 2", "size(seen) == 2", "total == 2",
                           "(some i in Id: owner == i and P[i].s2)", "(some i in Id: P[i].peer == i)",
                           "(some i, j in Id: P[i].held != none and P[j].held != none and P[i].held != P[j].held)"});
           });
  }

  /// Two machines, flat or nested, that talk over lossy fifos.
  std::string lossy() {
    std::string text;
    for (int i = 0; i < 2; ++i) {
      text += fmt::format("channel c{}: fifo {} lossy {} {{ MSG(v: 0..2), END }}\n", i, 1 + pick(3),
                          oneOf({"", "", "duplicating"}));
    }
    for (int self = 0; self < 2; ++self) {
      const auto send = [&] {
        return fmt::format("send c{}.{}", pick(6) == 0 ? self : 1 - self, oneOf({"MSG(k)", "MSG(k)", "MSG(2)", "END"}));
      };
      const std::string third =
          pick(3) == 0 ? "state s2 { entry { " + send() + " } }; s2 + always [k == 1] -> s0 { " + send() + " }"
                       : "states s2";
      text += fmt::format("machine M{} {{\n  states s0, s1; {}; initial {}\n  var k: 0..2 = 0\n", self, third,
                          oneOf({"s0", "s0", "s2"}));
      for (int i = 0, count = 3 + pick(3); i < count; ++i) {
        const std::string event =
            oneOf({"", "", "+ c{}.MSG [v == k]", "+ c{}.MSG [v > k]", "+ c{}.MSG [else]", "+ c{}.END"});
        text += fmt::format("  s{} {} -> s{} {{ {}; {} }}\n", i % 3,
                            fmt::format(fmt::runtime(event), pick(6) == 0 ? 1 - self : self), pick(3),
                            oneOf({"", "", "k := min(k + 1, 2)", "k := (k + 1) % 3", pick(6) == 0 ? "k := k + 1" : ""}),
                            oneOf({"", send(), send(), send() + "; " + send()}));
      }
      text += "}\n";
    }
    const auto atom = [&] { return fmt::format("M{0}.s{1} and M{0}.k == {2}", pick(2), pick(3), pick(3)); };
    for (const char* rest : {"true", "M0.k != M1.k", "once M1.s1", "c0.END", "sent c1.MSG(v == 1)", "size(c0) == 2"})
      text += fmt::format("reach Q{} {{ {} and {} }}\n", text.size(), atom(), rest);
    return text;
  }

 private:
  int pick(int count) { return static_cast<int>(random_() % count); }
  std::string oneOf(const std::vector<std::string>& options) { return options[random_() % options.size()]; }

  std::string machine() {
    const int states = 3 + pick(2);
    const bool ends = pick(3) == 0;
    std::string text = fmt::format("machine M{} {{\n  states s0, s1, s2, s3; initial s0\n", self_);
    if (ends && pick(2) == 0) text += fmt::format("  terminal s{}\n", states - 1);
    text += fmt::format("  var k: 0..{0} = 0\n  var t: 0..{0} = 0\n", top_);
    const int sources = ends ? states - 1 : states;
    for (int i = 0, count = sources + pick(3); i < count; ++i) {
      const int source = i < sources ? i : pick(sources);
      text += fmt::format("  s{} {}\n", source, transition(i < sources ? (i + 1) % states : pick(states)));
    }
    if (pick(6) == 0) text += fmt::format("  * {}\n", transition(pick(states)));
    for (const char* event : {"TICK", "WIDE"}) {
      if (text.find(event) != std::string::npos && pick(2) == 0) text += fmt::format("  listens {}\n", event);
    }
    return text + "}\n";
  }

  std::string transition(int target) {
    std::string event;
    std::vector<std::string> guards = {"true", "true", "true", "true", "k < 2", "k != t"};
    std::vector<std::string> actions = {"", "", "k := (k + 1) % 3", "k := 0", "t := k", "if k < 2 { k := k + 1 }"};
    if (pick(6) == 0)
      guards = {"f", "not f", "g == k", "a[k] == 0", "g < 2", fmt::format("not M{}.s1", pick(machines_))};
    if (pick(5) == 0) actions = {"f := not f", "g := k", "a[k] := 1", "t := g", "g := (g + 1) % 3", "k := any in 0..1"};
    if (mayFault_ && pick(4) == 0) actions = {"k := k + 1", "g := g + 1", "t := 2 div (g + 1 - k)"};
    const std::string channel = fmt::format("c{}", pick(2));
    if (const int kind = pick(hasChannels_ ? 12 : 16); kind < 2) {
      event = oneOf({"MEET", "PASS", "TICK", "TICK", "WIDE"});
      if (event == "PASS" || event == "WIDE") (pick(2) == 0 ? guards : actions) = {};
      if (guards.empty()) guards = {event == "PASS" ? "v == k" : "v > 500 + k"};
      if (actions.empty()) actions = {"t := v % 2"};
    } else if (hasChannels_ && kind < 5) {
      event = fmt::format("c{}.MSG", pick(4) == 0 ? pick(2) : self_ % 2);
      guards.insert(guards.end(), {"v == 1", "v != k"});
      actions.insert(actions.end(), {"t := v", "send " + channel + ".MSG(v)"});
    } else if (hasChannels_ && kind < 9) {
      const std::string send = fmt::format("send c{}.MSG(k % 2)", pick(4) == 0 ? pick(2) : (self_ + 1) % 2);
      actions = {send, send, send, send, "if k == 0 { " + send + " }", send + "; " + send};
      if (pick(12) == 0) guards = {"size(" + channel + ") == 1"};
    }
    const std::string guard = oneOf(guards);
    return fmt::format("{} [{}] -> s{} {{ {} }}", event.empty() ? "" : "+ " + event, guard, target, oneOf(actions));
  }

  template <class Atom>
  std::string queries(Atom atom) {
    const std::vector<std::string> forms = {"always not ({0} and {1})",
                                            "always not ({0} and {1} and {2})",
                                            "always not deadlock",
                                            "always not (deadlock and {0})",
                                            "always ({0} implies deadlock)",
                                            "eventually {0}",
                                            "always eventually ({0} or {1})",
                                            "eventually always {0}",
                                            "always ({0} implies eventually {1})",
                                            "always ({0} implies ({1} until {2}))",
                                            "(always eventually {0}) implies (always eventually {1})",
                                            "always ({0} implies next {1})",
                                            "always ({0} implies once {1})"};
    std::string text;
    for (int i = 0; i < 3; ++i) {
      const std::string& form = forms[i == 0 ? pick(4) : pick(std::ssize(forms))];
      const std::vector<std::string> atoms = {"(" + atom() + ")", "(" + atom() + ")", "(" + atom() + ")"};
      text += fmt::format("check Q{} {{ {} }}\n", i, fmt::format(fmt::runtime(form), atoms[0], atoms[1], atoms[2]));
    }
    return text;
  }

  std::mt19937 random_;
  int machines_ = 0;
  int self_ = 0;
  int top_ = 0;
  bool mayFault_ = false;
  bool hasChannels_ = false;
};

}  // namespace fsmcheck
