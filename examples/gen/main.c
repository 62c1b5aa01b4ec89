// fsmcheck gen turnstile.fsm && cc main.c turnstile.c && ./a.out
#include <stdio.h>

#include "turnstile.h"

static void show(void* context, turnstile_output_t output) {
  (void)context;
  puts(turnstile_output_names[output]);
}

int main(void) {
  const turnstile_hooks_t hooks = {.output = show};
  turnstile_machine_t gate;
  turnstile_init(&gate, &hooks);

  turnstile_on_COIN(&gate, 100);
  turnstile_on_PUSH(&gate);
  printf("credit %d\n", gate.state.credit);
  turnstile_on_COIN(&gate, 50);
  if (turnstile_on_COIN(&gate, 50) == TURNSTILE_STEP_REFUSED) puts("coin returned");
  turnstile_on_PUSH(&gate);
  return turnstile_in_locked(&gate) ? 0 : 1;
}
