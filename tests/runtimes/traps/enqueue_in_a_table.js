import { assign, createMachine, enqueueActions } from 'xstate';

export const m = createMachine({
  context: { n: 0 },
  initial: 'a',
  states: {
    a: { on: {
      DO: { actions: enqueueActions(({ enqueue, event }) => {
        const handlers = { inc: () => enqueue.assign({ n: 1 }), dec: () => enqueue.assign({ n: -1 }) };
        handlers[event.kind]();
      }) },
      GO: { guard: ({ context }) => context.n > 0, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = [{type:'DO',kind:'inc'},'GO'];
