import { createMachine } from 'xstate';
import { bump } from './shared/helpers.js';
const stats = { n: 0 };
export const m = createMachine({
  context: {},
  initial: 'a',
  states: {
    a: { on: {
      DO: { actions: () => bump(stats) },
      GO: { guard: () => stats.n > 0, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['DO','GO'];
