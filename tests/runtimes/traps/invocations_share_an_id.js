import { assign, createMachine } from 'xstate';

export const m = createMachine({
  predictableActionArguments: true,
  context: { loaded: 0 },
  initial: 'one',
  on: { 'done.invoke.fetch': { actions: assign({ loaded: (context) => context.loaded + 1 }) } },
  states: {
    one: { invoke: { id: 'fetch', src: () => Promise.resolve(1) }, on: { NEXT: 'two' } },
    two: { invoke: { id: 'fetch', src: () => Promise.resolve(2) }, always: { cond: (context) => context.loaded > 1, target: 'bad' } },
    bad: {} } });

export const version = 4;
export const events = [5, 'NEXT', 5];
