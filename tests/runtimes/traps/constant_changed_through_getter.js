import { createMachine } from 'xstate';
import { currentLimits, isRaised } from './shared/limits.js';

export const m = createMachine({
  context: { n: 0 },
  initial: 'a',
  states: {
    a: { on: {
      DO: { actions: () => { currentLimits().max = 9; } },
      GO: { guard: isRaised, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['DO', 'GO'];
