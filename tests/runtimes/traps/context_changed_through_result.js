import { createMachine } from 'xstate';
const current = (c) => c.p1;
export const m = createMachine({
  context: { p1: { score: 0 } },
  initial: 'a',
  states: {
    a: { on: {
      DO: { actions: ({ context }) => { current(context).score += 1; } },
      GO: { guard: ({ context }) => context.p1.score > 0, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['DO','GO'];
