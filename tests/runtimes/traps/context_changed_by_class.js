import { createMachine } from 'xstate';

class Tracker {
  constructor(data) { this.data = data; }
  bump() { this.data.n += 1; }
}
export const m = createMachine({
  context: { n: 0 },
  initial: 'a',
  states: {
    a: { on: {
      DO: { actions: ({ context }) => new Tracker(context).bump() },
      GO: { guard: ({ context }) => context.n > 0, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['DO', 'GO'];
