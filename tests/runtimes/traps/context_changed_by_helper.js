import { createMachine } from 'xstate';
function refillMachine(c) { c.stock = 10; }
export const m = createMachine({
  context: { stock: 0 },
  initial: 'a',
  states: {
    a: { on: {
      DO: { actions: ({ context }) => refillMachine(context) },
      GO: { guard: ({ context }) => context.stock > 0, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['DO','GO'];
