import { assign, createMachine } from 'xstate';

export const m = createMachine({
  context: { volume: 5, locked: true, saved: { volume: 1 } },
  initial: 'a',
  states: {
    a: { on: {
      DO: { actions: assign(({ context }) => ({ ...context.saved, saved: null })) },
      GO: { guard: ({ context }) => context.volume === 1 && context.locked, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['DO','GO'];
