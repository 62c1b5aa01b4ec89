import { createMachine } from 'xstate';
import { validate } from './shared/helpers.js';
export const m = createMachine({
  context: { n: 1 },
  initial: 'a',
  states: {
    a: { on: {
      GO: { guard: ({ context }) => { const errors = []; validate(context, errors); return errors.length > 0; }, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['GO'];
