import { createMachine, fromPromise } from 'xstate';

export const m = createMachine({
  context: { job: { attempts: 0 } },
  initial: 'a',
  states: {
    a: { invoke: { src: fromPromise(async ({ input }) => { input.attempts++; }), input: ({ context }) => context.job, onDone: 'b' } },
    b: { on: { GO: { guard: ({ context }) => context.job.attempts > 0, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = [20,'GO'];
