// The fixed part of an event-driven machine: a step under way, exact arithmetic, and the calls of the hooks.
#include <algorithm>

#include "tools/gen/events/steps.hpp"
#include "tools/gen/scan.hpp"

namespace fsmcheck::gen {
namespace {

constexpr std::string_view kStep = R"(// A step under way. It reaches the machine only if all of it succeeds.
typedef struct {
  const $hooks_t *hooks;
  $state_t now, next;
  $output_t outputs[@NUM_OUTPUTS + 1];
  int given, given_before;
  bool assigned[%CONTESTED%];  // For the variables that two machines may assign at once.
  $result_t result;
  const char *error;
} step_t;

static step_t *begin_step(const $machine_t *m, step_t *s) {
  memset(s, 0, sizeof *s);
  s->hooks = &m->hooks;
  s->now = s->next = m->state;
  return s;
}

// The first cause counts, except that a fault may only have come of an overflow.
static bool stop_step(step_t *s, $result_t result, const char *error) {
  if (s->result == @STEP_TAKEN || (s->result == @STEP_FAULT && result == @STEP_OVERFLOW)) {
    s->result = result;
    s->error = error;
  }
  return true;
}

// Keeps what a firing did if it was enabled, and else forgets it.
static bool end_firing(step_t *s, bool enabled) {
  memset(s->assigned, 0, sizeof s->assigned);
  if (enabled) {
    s->now = s->next;
    s->given_before = s->given;
  } else {
    s->next = s->now;
    s->given = s->given_before;
    if (s->result == @STEP_FAULT) s->result = @STEP_TAKEN;
  }
  return enabled;
}

static $result_t end_step($machine_t *m, const step_t *s) {
  m->error = s->result == @STEP_TAKEN ? NULL : s->error;
  if (s->result != @STEP_TAKEN) return s->result;
  m->state = s->now;
  for (int i = 0; i < s->given && m->hooks.output; ++i) m->hooks.output(m->hooks.context, s->outputs[i]);
  return @STEP_TAKEN;
}

static $result_t refuse_step($machine_t *m, step_t *s) {
  stop_step(s, @STEP_REFUSED, "no transition takes this step here");
  return end_step(m, s);
}

)";

struct Helper {
  std::string_view name;
  std::string_view text;
};

/// Each after those that it calls.
constexpr Helper kHelpers[] = {
    {"give_output", R"(static void give_output(step_t *s, $output_t output) {
  for (int i = 0; i < s->given; ++i) {
    if (s->outputs[i] == output) return;
  }
  s->outputs[s->given++] = output;
})"},
    {"choice_texts", "static const char *const choice_texts[] = {\n%CHOICES%};"},
    {"ask_hook",
     R"(static int64_t ask_hook(step_t *s, $choice_id_t id, int64_t low, int64_t high, const char *const *options) {
  const $choice_t choice = {id, choice_texts[id], low, high, options, &s->now};
  const int64_t usual = low > 0 ? low : high < 0 ? high : 0;
  const int64_t value = s->hooks->choose ? s->hooks->choose(s->hooks->context, &choice) : usual;
  if (low <= value && value <= high) return value;
  stop_step(s, @STEP_BAD_VALUE, "choose gave a value outside its range");
  return usual;
})"},
    {"ask_real_hook", R"(static $real_t ask_real_hook(step_t *s, $choice_id_t id, $real_t usual) {
  const $choice_t choice = {id, choice_texts[id], 0, 0, NULL, &s->now};
  return s->hooks->choose_real ? s->hooks->choose_real(s->hooks->context, &choice) : usual;
})"},
    {"safe_index", R"(// An index outside its array is a fault, which is raised elsewhere; so is a division by zero.
static int64_t safe_index(int64_t i, int64_t count) { return 0 <= i && i < count ? i : 0; })"},
    {"report_overflow", R"(static int64_t report_overflow(step_t *s) {
  stop_step(s, @STEP_OVERFLOW, "a number does not fit 64 bits");
  return 0;
})"},
    {"checked_add", R"(static int64_t checked_add(step_t *s, int64_t a, int64_t b) {
  return (b > 0 ? a > INT64_MAX - b : a < -INT64_MAX - b) ? report_overflow(s) : a + b;
})"},
    {"checked_multiply", R"(static int64_t checked_multiply(step_t *s, int64_t a, int64_t b) {
  return b != 0 && (a < 0 ? -a : a) > INT64_MAX / (b < 0 ? -b : b) ? report_overflow(s) : a * b;
})"},
    {"floor_divide", R"(static int64_t floor_divide(int64_t a, int64_t b) {
  return b == 0 ? 0 : a / b - (a % b != 0 && (a < 0) != (b < 0));
})"},
    {"floor_modulo", R"(static int64_t floor_modulo(int64_t a, int64_t b) {
  return b == 0 ? 0 : a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0);
})"},
    {"common_divisor", R"(static int64_t common_divisor(int64_t a, int64_t b) {
  while (b != 0) {
    const int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a < 0 ? -a : a;
})"},
    {"real_reduce", R"(// To lowest terms, with a positive denominator. False if it is no number.
static bool real_reduce($real_t *x) {
  if (x->den == 0 || x->den == INT64_MIN || x->num == INT64_MIN) return false;
  const int64_t divisor = common_divisor(x->num, x->den) * (x->den < 0 ? -1 : 1);
  *x = $real(x->num / divisor, x->den / divisor);
  return true;
})"},
    {"real_add", R"(static $real_t real_add(step_t *s, $real_t a, $real_t b) {
  const int64_t shared = common_divisor(a.den, b.den);
  const int64_t num = checked_add(s, checked_multiply(s, a.num, b.den / shared), checked_multiply(s, b.num, a.den / shared));
  $real_t sum = $real(num, checked_multiply(s, a.den / shared, b.den));
  return real_reduce(&sum) ? sum : $real(0, 1);
})"},
    {"real_multiply", R"(static $real_t real_multiply(step_t *s, $real_t a, $real_t b) {
  const int64_t p = common_divisor(a.num, b.den), q = common_divisor(b.num, a.den);
  $real_t product = $real(checked_multiply(s, a.num / p, b.num / q), checked_multiply(s, a.den / q, b.den / p));
  return real_reduce(&product) ? product : $real(0, 1);
})"},
    {"real_divide", R"(static $real_t real_divide(step_t *s, $real_t a, $real_t b) {
  $real_t inverse = $real(b.den, b.num);
  return real_reduce(&inverse) ? real_multiply(s, a, inverse) : $real(0, 1);
})"},
    {"real_compare", R"(// The sign of a - b, by continued fractions, which cannot overflow.
static int real_compare($real_t a, $real_t b) {
  for (;;) {
    const int64_t whole_a = floor_divide(a.num, a.den), rest_a = floor_modulo(a.num, a.den);
    const int64_t whole_b = floor_divide(b.num, b.den), rest_b = floor_modulo(b.num, b.den);
    if (whole_a != whole_b) return whole_a < whole_b ? -1 : 1;
    if (rest_a == 0 || rest_b == 0) return (rest_a > 0) - (rest_b > 0);
    const $real_t flipped_a = $real(a.den, rest_a);
    a = $real(b.den, rest_b);
    b = flipped_a;
  }
})"},
    {"text_t", R"(typedef struct {
  char *text;
  size_t size, length;
} text_t;)"},
    {"add_text", R"(static void add_text(text_t *t, const char *more) {
  for (; *more; ++more, ++t->length) {
    if (t->length + 1 < t->size) t->text[t->length] = *more;
  }
  if (t->size > 0) t->text[t->length < t->size ? t->length : t->size - 1] = 0;
})"},
    {"add_fraction", R"(static void add_fraction(text_t *t, int64_t num, int64_t den) {
  char digits[22] = {0}, *first = digits + 21;
  for (int64_t rest = num < 0 ? -num : num; rest > 0 || !*first; rest /= 10) *--first = (char)('0' + rest % 10);
  if (num < 0) *--first = '-';
  add_text(t, first);
  if (den == 1) return;
  add_text(t, "/");
  add_fraction(t, den, 1);
})"},
};

}  // namespace

std::string runtimeFor(const Layout& layout, const std::string& code) {
  std::string choices;
  for (const Layout::Choice& choice : layout.choices) choices += "    " + literal(choice.text) + ",\n";
  std::string helpers;
  for (auto helper = std::rbegin(kHelpers); helper != std::rend(kHelpers); ++helper) {
    if (!mentions(helpers, helper->name) && !mentions(code, helper->name)) continue;
    helpers.insert(0, layout.fill(helper->text, {{"%CHOICES%", choices}}) + "\n\n");
  }
  size_t contested = 1;
  for (const Action& action : layout.system.actions) {
    contested = std::max(contested, contestedVariables(layout.system, action).size());
  }
  return layout.fill(kStep, {{"%CONTESTED%", std::to_string(contested)}}) + helpers;
}

}  // namespace fsmcheck::gen
