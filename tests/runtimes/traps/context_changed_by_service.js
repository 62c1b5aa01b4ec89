import { createMachine } from 'xstate';

export const m = createMachine({
  predictableActionArguments: true,
  context: { attempts: 0 },
  initial: 'a',
  states: {
    a: { invoke: { src: async (ctx) => { ctx.attempts++; }, onDone: 'b' } },
    b: { on: { GO: { cond: (ctx) => ctx.attempts > 0, target: 'bad' } } },
    bad: {} } });

export const version = 4;
export const events = [20,'GO'];
