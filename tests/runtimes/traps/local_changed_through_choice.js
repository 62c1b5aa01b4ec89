import { createMachine } from 'xstate';

export const m = createMachine({
  context: { n: 1 },
  initial: 'a',
  states: {
    a: { on: {
      GO: { guard: ({ context }) => { const hi = [], lo = []; (context.n > 0 ? hi : lo).push(1); return hi.length > 0; }, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['GO'];
