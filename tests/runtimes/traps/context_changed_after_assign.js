import { assign, createMachine } from 'xstate';

export const m = createMachine({
  context: { box: { n: 0 }, seen: 0 },
  initial: 'a',
  states: {
    a: { on: {
      DO: { actions: [(ctx) => { ctx.box.n = 1; }, assign({ seen: (ctx) => ctx.box.n })] },
      GO: { cond: (ctx) => ctx.seen !== ctx.box.n, target: 'bad' } } },
    bad: {} } });

export const version = 4;
export const events = ['DO','GO'];
