import { createMachine } from 'xstate';
const rules = { check(c, out) { if (c.n > 0) out.push('x'); } };
export const m = createMachine({
  context: { n: 1 },
  initial: 'a',
  states: {
    a: { on: {
      GO: { guard: ({ context }) => { const errors = []; rules.check(context, errors); return errors.length > 0; }, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['GO'];
