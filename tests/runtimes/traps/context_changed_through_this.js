import { createMachine } from 'xstate';

export const m = createMachine({
  context: { cart: { n: 0, add() { this.n++; } } },
  initial: 'a',
  states: {
    a: { on: {
      DO: { actions: ({ context }) => context.cart.add() },
      GO: { guard: ({ context }) => context.cart.n > 0, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['DO','GO'];
