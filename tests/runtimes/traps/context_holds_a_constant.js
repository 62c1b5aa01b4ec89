import { createMachine } from 'xstate';

const stats = { hits: 0 };
export const m = createMachine({
  context: { stats },
  initial: 'a',
  states: {
    a: { on: { DO: { guard: ({ context }) => context.stats.hits === 0, target: 'b', actions: () => { stats.hits++; } } } },
    b: { on: { GO: { guard: ({ context }) => context.stats.hits > 0, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['DO', 'GO'];
