import { createMachine } from 'xstate';

export const m = createMachine({
  context: { },
  initial: 'a',
  states: {
    a: { on: {
      GO: { guard: ({ event }) => event.start && event.end && event.start < event.end, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = [{type:'GO',start:5,end:9}];
