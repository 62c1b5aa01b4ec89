import { createMachine } from 'xstate';
import { setMax } from './shared/admin.js';
import { limits } from './shared/limits.js';

export const m = createMachine({
  context: { n: 0 },
  initial: 'a',
  states: {
    a: { on: {
      DO: { actions: () => setMax(9) },
      GO: { guard: () => limits.max > 3, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['DO', 'GO'];
