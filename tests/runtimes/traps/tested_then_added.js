import { createMachine } from 'xstate';

export const m = createMachine({
  context: { },
  initial: 'a',
  states: {
    a: { on: {
      GO: { guard: ({ event }) => event.a && event.b && event.a + event.b > 4, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = [{type:'GO',a:2,b:3}];
