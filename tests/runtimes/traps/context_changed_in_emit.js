import { createMachine, emit } from 'xstate';

export const m = createMachine({
  context: { seq: 0 },
  initial: 'a',
  states: {
    a: { on: {
      DO: { actions: emit(({ context }) => ({ type: 'msg', id: context.seq++ })) },
      GO: { guard: ({ context }) => context.seq > 0, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['DO','GO'];
