import { createMachine } from 'xstate';
const tasks = [{ done: false }];
export const m = createMachine({
  context: {},
  initial: 'a',
  states: {
    a: { on: {
      DO: { actions: () => tasks.forEach((t) => { t.done = true; }) },
      GO: { guard: () => tasks[0].done, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['DO','GO'];
