import { createMachine } from 'xstate';

export const m = createMachine({
  context: { n: 0 },
  initial: 'a',
  states: {
    a: { on: {
      DO: { actions: ({ context }) => Promise.resolve(context).then((data) => { data.n = 1; }) },
      GO: { guard: ({ context }) => context.n > 0, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['DO', 5, 'GO'];
