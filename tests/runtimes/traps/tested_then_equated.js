import { createMachine } from 'xstate';

export const m = createMachine({
  context: {},
  initial: 'a',
  states: {
    a: { on: {
      GO: { guard: ({ event }) => event.password && event.confirm && event.password !== event.confirm, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = [{type:'GO',password:'a',confirm:'b'}];
