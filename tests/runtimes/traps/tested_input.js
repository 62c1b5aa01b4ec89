import { createMachine } from 'xstate';
export const input = { owner: 'ann', user: 'bob' };
export const m = createMachine({
  context: ({ input }) => ({ owner: input.owner, user: input.user }),
  initial: 'a',
  states: {
    a: { on: {
      GO: { guard: ({ context }) => context.owner && context.user && context.owner !== context.user, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['GO'];
