import { createMachine } from 'xstate';

export const m = createMachine({
  context: { },
  initial: 'a',
  states: {
    a: { on: {
      GO: { guard: ({ event }) => event.x && Number(event.x) > 2, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = [{type:'GO',x:'3'}];
