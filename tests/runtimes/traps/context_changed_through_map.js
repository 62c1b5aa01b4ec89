import { createMachine } from 'xstate';

const live = new Map();
export const m = createMachine({
  context: { n: 0 },
  initial: 'a',
  states: {
    a: { on: {
      DO: { actions: ({ context }) => { live.set('a', context); for (const each of live.values()) each.n = 1; } },
      GO: { guard: ({ context }) => context.n > 0, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['DO', 'GO'];
