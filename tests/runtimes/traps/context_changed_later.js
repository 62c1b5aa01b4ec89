import { createMachine } from 'xstate';

export const m = createMachine({
  context: { ready: false },
  entry: ({ context }) => { setTimeout(() => { context.ready = true; }, 5); },
  initial: 'a',
  states: {
    a: { on: { GO: { guard: ({ context }) => !context.ready, target: 'b' } } },
    b: { on: { GO: { guard: ({ context }) => context.ready, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['GO',30,'GO'];
