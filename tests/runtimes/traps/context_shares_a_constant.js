import { assign, createMachine } from 'xstate';
const initial = { cart: { n: 0 } };
export const m = createMachine({
  context: initial,
  initial: 'a',
  states: {
    a: { on: { ADD: { actions: ({ context }) => { context.cart.n++; } },
               RESET: { target: 'b', actions: assign(initial) } } },
    b: { on: { GO: { guard: ({ context }) => context.cart.n > 0, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['ADD','RESET','GO'];
