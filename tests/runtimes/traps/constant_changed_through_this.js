import { createMachine } from 'xstate';
const session = { loggedIn: false, login() { this.loggedIn = true; } };
export const m = createMachine({
  context: {},
  initial: 'a',
  states: {
    a: { on: {
      DO: { actions: () => session.login() },
      GO: { guard: () => session.loggedIn, target: 'bad' } } },
    bad: {} } });

export const version = 5;
export const events = ['DO','GO'];
